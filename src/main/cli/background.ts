import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, fstatSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { EngineClient } from '@shared/client'
import { MusterError } from '@shared/errors'
import { oneLine } from '@shared/text'
import { version } from '../../../package.json'
import { hasEngine } from '../api/rpc/line-client'
import { inheritedDescriptorMask } from '../processes/descriptors'
import { scrub } from '../processes/environment'
import { readProc } from '../processes/system-linux'
import { MIGRATIONS } from '../store/migrations'
import { lastingCopy } from './lasting-copy'
import { openLog } from './output-file'
import { canHostEngine, electronExecutable } from './runtime'

/** Enough for a predecessor's whole shutdown. */
const PATIENCE_MS = 60_000
const POLL_MS = 25
const OWN_SCOPE = ['systemd-run', '--user', '--scope', '--collect', '--quiet', '--']

export const ON_DEMAND = ['--background', 'on-demand', '--resume']

/** A desktop runs each app as a systemd unit, and ends whatever is left in it, detached or not. */
export function outsideUnit(cgroup: string, succeeds: (command: string[]) => boolean): string[] {
  return /\/user@\d+\.service\//.test(cgroup) && succeeds([...OWN_SCOPE, 'true']) ? OWN_SCOPE : []
}

export const prepareBackground = (home: string): ReturnType<typeof lastingCopy> =>
  lastingCopy(home, canHostEngine() ? process.execPath : electronExecutable())

/** Resolves once the data folder has an engine, which after a race may be somebody else's. Gives the pid that it started. */
export async function startInBackground(home: string, flags: string[]): Promise<number | undefined> {
  mkdirSync(home, { recursive: true, mode: 0o700 })
  const { executable, script } = await prepareBackground(home)
  const scope = outsideUnit(
    readProc('self/cgroup'),
    ([file = '', ...args]) => spawnSync(file, args, { timeout: 3000 }).status === 0,
  )
  const [file = '', ...args] = [...scope, executable, script, 'serve', ...flags]
  const logPath = join(home, 'engine.log')

  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline;) {
    const log = openLog(logPath)
    const logStart = fstatSync(log).size
    const engine = spawn(file, args, {
      cwd: home,
      env: { ...scrub(process.env, [], process.platform), MUSTER_HOME: home, ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['ignore', log, log, ...inheritedDescriptorMask()],
      detached: true,
      windowsHide: true,
    })
    closeSync(log)
    engine.unref()
    await once(engine, 'spawn')
    while (performance.now() < deadline) {
      const hasExited = engine.exitCode !== null || engine.signalCode !== null
      if (await hasEngine(home)) return engine.pid
      if (hasExited) break
      await delay(POLL_MS)
    }
    // The holder of the lock is still starting, or is on its way out.
    const said = readFileSync(logPath).subarray(logStart).toString().replaceAll('muster: ', '')
    if (!said.includes(' is in use by '))
      throw new MusterError(
        'failed',
        `The background engine did not start. ${oneLine(said.slice(-400), 400)}`,
      )
  }
  throw new MusterError('conflict', `${home} is held by an engine that does not answer. See ${logPath}.`)
}

/**
 * Asks a background engine of another version to end once it is idle.
 * One that the user runs in the foreground is theirs, and one whose data this version could not read stays too.
 */
export async function retireIfOutdated(client: EngineClient): Promise<void> {
  if ((await client.call('initialize', {})).version === version) return
  const { mode, format } = await client.call('engine.status', {})
  if (mode !== 'app' && mode !== 'foreground' && format <= MIGRATIONS.length)
    await client.call('engine.stop', { when: 'idle' })
}
