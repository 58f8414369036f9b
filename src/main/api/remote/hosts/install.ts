import { mkdtemp, readdir, rm, writeFile } from 'node:fs/promises'
import { homedir, tmpdir } from 'node:os'
import { join } from 'node:path'
import { MusterError } from '@shared/errors'
import { KiB } from '@shared/limits'
import type { HostDefinition } from '@shared/settings'
import { oneLine } from '@shared/text'
import type { Processes } from '../../../processes/processes'
import { copyEngine } from '../../engine/engine-files'
import { explainFailure, onHost } from './commands'
import script from './install-engine.sh?raw'

const TIMEOUT_MINUTES = 15
/** One line with no variable of its own, which any login shell passes on unharmed. */
const UNPACK =
  'mkdir -p "$HOME/.muster-engine" && cd "$HOME/.muster-engine" && rm -rf new && mkdir new && tar -xzf - -C new && exec sh new/install.sh'

async function pack(root: string): Promise<Buffer> {
  const folder = await mkdtemp(join(tmpdir(), 'muster-'))
  try {
    await copyEngine(root, folder)
    await writeFile(join(folder, 'install.sh'), script.replaceAll('\r', ''))
    const { create } = await import('tar')
    return await create({ cwd: folder, gzip: true, portable: true }, await readdir(folder)).concat()
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

/** Sends this very engine to `~/.muster-engine` on a host. It needs no root there. */
export async function installEngine(
  { processes, root }: { processes: Processes; root: string },
  host: HostDefinition,
  signal: AbortSignal,
): Promise<void> {
  const { code, ended, stderr } = await processes.run({
    label: 'install',
    command: onHost(host, ['sh', '-c', UNPACK]),
    cwd: homedir(),
    input: await pack(root),
    timeoutMs: TIMEOUT_MINUTES * 60_000,
    maxBytes: 256 * KiB,
    signal,
  })
  if (code === 0) return
  const said = explainFailure(host, oneLine(stderr.toString().slice(-400), 400))
  const why = ended === 'timeout' ? `It took more than ${TIMEOUT_MINUTES} minutes.` : said
  throw new MusterError('failed', `Muster could not be installed on ${host.name}. ${why}`)
}
