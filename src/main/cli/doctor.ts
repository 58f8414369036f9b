import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { isatty } from 'node:tty'
import { Engine } from '../api/engine/engine'
import { connectInProcess } from '../api/engine/in-process'
import { createLog } from '../api/engine/log'
import { dataFolder } from '../store/home'
import { examine } from './doctor-report'
import type { Check } from './doctor-report'

const SHUTDOWN_TIMEOUT_MS = 10_000

/** For when no engine is running: checks on a scratch one, with the user's settings. */
export async function examineAlone(scripts: string): Promise<Check[]> {
  const home = mkdtempSync(join(tmpdir(), 'muster-doctor-'))
  const settingsPath = join(dataFolder(process.env, process.platform), 'settings.json')
  const engine = new Engine({
    home,
    settingsPath,
    scripts,
    owner: 'muster doctor',
    mode: 'foreground',
    onStop: () => undefined,
    startedFromTerminal: isatty(2),
    log: createLog(process.stderr),
  })
  return examine(connectInProcess(engine), process.cwd()).finally(async () => {
    await engine.shutDown(SHUTDOWN_TIMEOUT_MS)
    rmSync(home, { recursive: true, force: true })
  })
}
