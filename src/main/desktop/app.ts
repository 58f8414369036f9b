import { spawn } from 'node:child_process'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { isatty } from 'node:tty'
import { Menu, app, dialog } from 'electron'
import type { MessageBoxOptions } from 'electron'
import { APP_ID } from '@shared/desktop'
import { messageOf } from '@shared/errors'
import { MAX_LINK_LENGTH, isLink } from '@shared/links'
import { WORKSPACE_KEY, ownKey } from '@shared/windows'
import { createLog } from '../api/engine/log'
import { LogFile } from '../api/engine/log-file'
import { ownCopy } from '../cli/own-copy'
import { dataFolder } from '../store/home'
import { serveBridge } from './bridge'
import { installCli } from './cli-install'
import { EngineSource } from './engine-source'
import { followHosts } from './follow-hosts'
import { installationOf } from './installation'
import type { Installation } from './installation'
import { registerLinks } from './link-registration'
import { AT_LOGIN, wasStartedAtLogin } from './login-item'
import { installMenu } from './menu'
import { notifyOfStages } from './notifications'
import { servePages } from './page-scheme'
import { Presence } from './presence'
import { QuickLaunch } from './quick-launch'
import { routeQuits } from './quit-events'
import { Quitting, mayStopEverything } from './quitting'
import { Roster } from './roster'
import { runThrough } from './run-program'
import { sandboxRefusal } from './sandbox'
import { checkForUpdates, watchForUpdates } from './updates'
import { windowCalls } from './window-calls'
import { Windows } from './windows'

/** Still too long for a link, so the user is told that. */
const LONGEST_ARGUMENT = MAX_LINK_LENGTH + 1
const QUICK_LAUNCH = '--quick-launch'
/** By then the window is up. */
const CHORES_AFTER_MS = 1000

/** Acts on the arguments of a start, whether this app's own or a later one's. */
type Open = (argv: string[]) => void

const thisInstallation = (): Installation =>
  installationOf(ownCopy(), {
    platform: process.platform,
    env: process.env,
    userHome: homedir(),
    executable: process.execPath,
    hasSandbox: !app.commandLine.hasSwitch('no-sandbox'),
  })

function giveUp(error: unknown): void {
  console.error(`muster: ${messageOf(error)}`)
  dialog.showErrorBox('Muster could not start', messageOf(error))
  app.exit(1)
}

async function mayStop(version: string): Promise<boolean> {
  const { response } = await dialog.showMessageBox({
    type: 'question',
    message: `Muster ${version} is running in the background, and this version cannot talk to it`,
    detail: 'Stopping it cuts off work in progress. Files and conversations are kept.',
    buttons: ['Stop It and Continue', 'Quit'],
    cancelId: 1,
  })
  return response === 0
}

async function run(home: string, scripts: string): Promise<Open> {
  const [print, logFile] = [createLog(process.stderr), new LogFile(home)]
  function log(line: string): void {
    logFile.write(line)
    print(line)
  }
  // Running agents are worth more than a tidy crash, and Electron's error box would block the engine.
  process.on('uncaughtException', (error) => log(`Unexpected error: ${error.stack}`))
  const warn = (text: string): void => windows.warn(text)
  const source = new EngineSource({
    home,
    scripts,
    log: print,
    startedFromTerminal: isatty(2),
    warn,
    mayStop,
    giveUp,
  })
  const installation = thisInstallation()
  const roster = new Roster()
  const quickLaunch = new QuickLaunch(scripts)
  const windows: Windows = new Windows(scripts, home, {
    async onLastClose() {
      if (await presence.isReachable()) windows.putAway()
      else
        await quitting.request(async () => ({ label: 'Minimise Instead', choose: () => windows.minimise() }))
    },
    async seed(id, value) {
      await source.connector()
      await source.client.call('client.save', { key: ownKey(WORKSPACE_KEY, id), value })
    },
  })
  const ask = (question: MessageBoxOptions): Promise<number> => windows.ask(question)
  async function stopEverything(): Promise<void> {
    if (await mayStopEverything({ entries: () => roster.entries(), ask }))
      await Promise.all(roster.clients().map((client) => client.call('engine.stopEverything', {})))
  }
  const quitting: Quitting = new Quitting({
    entries: () => (source.stopsWithApp ? roster.localEntries() : []),
    ask,
    shutDown() {
      void source.leave().then((isComplete) => app.exit(isComplete ? 0 : 1))
      windows.retire()
      quickLaunch.hide()
      presence.leave()
    },
  })
  const presence: Presence = new Presence({
    source,
    installation,
    roster,
    windows,
    quickLaunch,
    quitting,
    stopEverything: () => void stopEverything().catch((error: unknown) => warn(messageOf(error))),
  })

  const inTray = {
    label: `Keep Working in the ${process.platform === 'darwin' ? 'Background' : 'Tray'}`,
    choose: () => windows.putAway(),
  }
  routeQuits(quitting, async () => ((await presence.isReachable()) ? inTray : undefined))
  roster.changed.on(() => quitting.reconsider())
  quitting.waitingChanged.on(() => windows.setQuitWaiting(quitting.isWaiting))
  serveBridge(source, (page) => ({
    ...windowCalls(page, windows, quitting),
    desktopProblems: () => presence.currentProblems(),
    showQuickLaunch: async () => quickLaunch.show(),
    hideQuickLaunch: async () => quickLaunch.hide(),
    takeTypedAhead: async () => quickLaunch.takeTypedAhead(),
    showMainWindow: async () => void windows.show(),
    installCli: () => installCli(source.client),
    checkForUpdates,
  }))
  installMenu(source, quitting, (command, isByKey) => {
    // Cmd+W in Quick launch must not close a tab of the window behind it.
    if (isByKey && quickLaunch.isShown) return
    if (command === 'app.quickLaunch') quickLaunch.show()
    else windows.run(command)
  })
  notifyOfStages(roster, {
    isOn: () => presence.settings?.notifications === true,
    openLink: (link) => windows.openLink(link),
    setProblem: (problem) => presence.setProblem('notifications', problem),
  })
  // It fails only if that engine has gone too.
  source.attached.on(
    ({ client, connector }) =>
      void Promise.all([roster.follow(client), followHosts(connector, client, roster)]).catch(
        () => undefined,
      ),
  )
  await source.connector()
  await presence.apply()

  watchForUpdates(log)
  delay(CHORES_AFTER_MS)
    .then(() => registerLinks(installation, app, runThrough(source.client)))
    .catch((error: unknown) => log(`muster:// links are not registered. ${messageOf(error)}`))

  return (argv) => {
    if (quitting.hasBegun) return
    const link = argv.find(isLink)
    if (link) return windows.openLink(link)
    if (!argv.includes(AT_LOGIN) && !argv.includes(QUICK_LAUNCH)) return void windows.show()
    if (argv.includes(QUICK_LAUNCH)) quickLaunch.show()
    if (!windows.isOpen)
      void presence.becomesReachable().then((isReachable) => isReachable || windows.showInBackground())
  }
}

/** Chromium takes a running app that refuses an overlong message for a hung one, and kills it with all its agents. */
function startAgainShorter(): void {
  const args = process.argv.slice(1).map((arg) => arg.slice(0, LONGEST_ARGUMENT))
  spawn(ownCopy().appImage ?? process.execPath, args, { detached: true, stdio: 'ignore' }).unref()
  app.exit(0)
}

export function startDesktop(scripts: string): void {
  const home = dataFolder(process.env, process.platform)
  // Chromium's files and its single-instance lock then belong to this data folder.
  app.setPath('userData', join(home, 'desktop'))
  // Windows shows notifications only for an app that has named itself, as its Start menu shortcut does.
  if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? APP_ID : process.execPath)
  const refusal = sandboxRefusal(thisInstallation())
  if (refusal) return void app.whenReady().then(() => giveUp(new Error(refusal)))
  if (process.argv.some((arg) => arg.length > LONGEST_ARGUMENT)) return startAgainShorter()
  if (!app.requestSingleInstanceLock()) return app.exit(0)

  servePages(join(scripts, '..', 'renderer'))
  // Electron would build a menu of its own first.
  Menu.setApplicationMenu(null)
  const started = app
    .whenReady()
    .then(async () => {
      const open = await run(home, scripts)
      open(
        wasStartedAtLogin(process.platform, process.argv, app) ? [...process.argv, AT_LOGIN] : process.argv,
      )
      app.on('activate', () => open([]))
      return open
    })
    .catch(giveUp)

  // Both can come before the app is ready, and macOS delivers the link of a cold start that way.
  app.on('second-instance', (_, argv) => void started.then((open) => open?.(argv)))
  app.on('open-url', (event, url) => {
    event.preventDefault()
    void started.then((open) => open?.([url]))
  })
}
