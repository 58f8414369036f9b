import { join } from 'node:path'
import { isatty } from 'node:tty'
import { app, dialog, nativeTheme } from 'electron'
import type { EngineClient } from '@shared/client'
import { messageOf } from '@shared/errors'
import { Engine } from '../api/engine'
import { connectInProcess } from '../api/in-process'
import { createLog } from '../api/log'
import { STOP_SIGNALS } from '../cli/runtime'
import { dataFolder } from '../store/home'
import { serveBridge } from './bridge'
import { installMenu } from './menu'
import { notifyOfSessions } from './notifications'
import { MainWindow } from './window'

const SHUTDOWN_TIMEOUT_MS = 10_000

async function followTheme(client: EngineClient): Promise<void> {
  const apply = async (): Promise<void> => {
    nativeTheme.themeSource = (await client.call('settings.get', {})).settings.theme
  }
  client.on('event', ({ type }) => void (type === 'settings.updated' && apply()))
  await apply()
}

function quitThrough(engine: Engine, window: MainWindow): void {
  app.on('before-quit', (event) => {
    event.preventDefault()
    window.hide()
    void engine.shutDown(SHUTDOWN_TIMEOUT_MS).then((isComplete) => app.exit(isComplete ? 0 : 1))
  })
  // Handlers set before `ready` would never run.
  for (const signal of STOP_SIGNALS) process.on(signal, () => app.quit())
  app.on('window-all-closed', () => {
    if (process.platform !== 'darwin') app.quit()
  })
}

async function run(home: string, scripts: string): Promise<void> {
  const log = createLog(process.stderr)
  // Running agents are worth more than a tidy crash, and Electron's error box would block the engine.
  process.on('uncaughtException', (error) => log(`Unexpected error: ${error.stack}`))
  const engine = new Engine({ home, scripts, log, owner: 'the Muster app', startedFromTerminal: isatty(2) })
  const window = new MainWindow(scripts, home)
  quitThrough(engine, window)
  serveBridge(engine)
  installMenu((command) => window.run(command))
  const client = connectInProcess(engine)
  notifyOfSessions(client, (id) => window.showSession(id))
  await Promise.all([client.call('events.subscribe', {}), followTheme(client)])

  window.show()
  // It fails only while Muster is quitting.
  client.call('sessions.restore', {}).catch(() => undefined)
  app.on('second-instance', () => window.show())
  app.on('activate', () => window.show())
}

export function startDesktop(scripts: string): void {
  const home = dataFolder(process.env, process.platform)
  // Chromium's files and its single-instance lock then belong to this data folder.
  app.setPath('userData', join(home, 'desktop'))
  // Windows shows notifications only for an app that has named itself.
  if (process.platform === 'win32') app.setAppUserModelId(process.execPath)
  if (!app.requestSingleInstanceLock()) return app.exit(0)

  app
    .whenReady()
    .then(() => run(home, scripts))
    .catch((error: unknown) => {
      console.error(`muster: ${messageOf(error)}`)
      dialog.showErrorBox('Muster could not start', messageOf(error))
      app.exit(1)
    })
}
