import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { isatty } from 'node:tty'
import { Engine } from '../api/engine'
import { connectInProcess } from '../api/in-process'
import { createLog } from '../api/log'
import { dataFolder } from '../store/home'
import { examine, formatChecks } from './doctor-report'

const SHUTDOWN_TIMEOUT_MS = 10_000

/** Runs on a scratch engine with the user's settings, so it works whether or not the app is open. */
export async function doctor(scripts: string, asJson: boolean): Promise<never> {
  const home = mkdtempSync(join(tmpdir(), 'muster-doctor-'))
  const settingsPath = join(dataFolder(process.env, process.platform), 'settings.json')
  const engine = new Engine({
    home,
    settingsPath,
    scripts,
    owner: 'muster doctor',
    startedFromTerminal: isatty(2),
    log: createLog(process.stderr),
  })
  const checks = await examine(connectInProcess(engine), process.cwd()).finally(async () => {
    await engine.shutDown(SHUTDOWN_TIMEOUT_MS)
    rmSync(home, { recursive: true, force: true })
  })
  await new Promise((resolve) =>
    process.stdout.write(asJson ? `${JSON.stringify({ checks })}\n` : formatChecks(checks), resolve),
  )
  process.exit(checks.some(({ status }) => status === 'problem') ? 1 : 0)
}
