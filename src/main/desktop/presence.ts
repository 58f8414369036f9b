import { setTimeout as delay } from 'node:timers/promises'
import { app, globalShortcut, nativeTheme, powerSaveBlocker } from 'electron'
import type { DesktopProblems } from '@shared/desktop'
import { messageOf } from '@shared/errors'
import type { Settings } from '@shared/settings'
import type { EngineSource } from './engine-source'
import { isGettingOn } from './entries'
import type { Backlog } from './entries'
import { Shortcut } from './global-shortcut'
import type { Installation } from './installation'
import { wakeLock } from './keep-awake'
import { AT_LOGIN, setStartAtLogin } from './login-item'
import type { QuickLaunch } from './quick-launch'
import type { Quitting } from './quitting'
import type { Roster } from './roster'
import { runThrough } from './run-program'
import { TrayIcon } from './tray'
import { hasTrayHost } from './tray-host'
import { canPause } from './tray-template'
import type { Windows } from './windows'

/** At login, the panel may start after Muster does. */
const PANEL_WAITS_MS = [500, 1500, 3000]

interface Parts {
  source: EngineSource
  stopEverything: () => void
  installation: Installation
  roster: Roster
  windows: Windows
  quickLaunch: QuickLaunch
  quitting: Quitting
}

/** What Muster keeps on the desktop besides its windows, as the settings ask. */
export class Presence {
  settings: Settings | undefined
  private readonly tray: TrayIcon
  private readonly shortcut: Shortcut
  private readonly holdAwake = wakeLock(powerSaveBlocker)
  private readonly problems: DesktopProblems = {}
  private hasLeft = false

  constructor(private readonly parts: Parts) {
    const { source, roster, windows, quickLaunch, quitting, stopEverything } = parts
    this.shortcut = new Shortcut(globalShortcut, process.platform, () => quickLaunch.toggle())
    this.tray = new TrayIcon(roster, quitting, {
      openLink: (link) => windows.openLink(link),
      showInbox: (id) => windows.showInbox(id),
      answer: (id, option) =>
        void (roster.clientAsking(id) ?? source.client)
          .call('requests.answer', { id, option })
          .catch((error: unknown) => {
            windows.showInbox()
            windows.warn(messageOf(error))
          }),
      quickLaunch: () => quickLaunch.show(),
      open: () => windows.show(),
      pauseBacklog: () => this.tellBacklogs('backlog.pause', canPause),
      resumeBacklog: () => this.tellBacklogs('backlog.resume', ({ pause }) => pause !== undefined),
      stopEverything,
      quit: () => app.quit(),
      callOffQuit: () => quitting.callOff(),
    })
    roster.changed.on(() => this.followWork())
    // It fails only when the engine has gone.
    const apply = (): void => void this.apply().catch(() => undefined)
    source.attached.on(({ client }) => {
      client.on('event', ({ type }) => type === 'settings.updated' && apply())
      apply()
    })
  }

  async apply(): Promise<void> {
    const { settings } = await this.parts.source.client.call('settings.get', {})
    if (this.hasLeft) return
    const before = this.settings
    this.settings = settings
    nativeTheme.themeSource = settings.theme
    this.followWork()
    this.attempt('quickLaunchShortcut', () => this.shortcut.set(settings.quickLaunchShortcut))

    // A start with the setting off removes only its own login item, not that of another data folder.
    const wasOn = before?.startAtLogin ?? (!settings.startAtLogin && process.argv.includes(AT_LOGIN))
    if (settings.startAtLogin !== wasOn)
      this.attempt('startAtLogin', () => setStartAtLogin(this.parts.installation, app, settings.startAtLogin))

    if (settings.tray) return this.tray.show(this.shortcut.registered)
    this.tray.remove()
    if (before?.tray && !this.parts.windows.isOpen && process.platform !== 'darwin') this.parts.windows.show()
  }

  /** Whether the user could find Muster again with no window open. */
  async isReachable(): Promise<boolean> {
    return process.platform === 'darwin' || (this.tray.isShown && (await this.hasHost()))
  }

  async becomesReachable(): Promise<boolean> {
    if (await this.isReachable()) return true
    for (const wait of PANEL_WAITS_MS) {
      if (!this.tray.isShown) break
      await delay(wait)
      if (!(await this.isReachable())) continue
      // An icon made before its panel may never appear.
      this.tray.remove()
      this.tray.show()
      return true
    }
    return false
  }

  async currentProblems(): Promise<DesktopProblems> {
    await this.apply()
    const isTrayLost = this.tray.isShown && !(await this.hasHost())
    const tray = 'Muster found no tray on this desktop, so closing the window quits.'
    return { ...this.problems, keepRunning: this.parts.source.problem, ...(isTrayLost && { tray }) }
  }

  /** The window is told once, and Settings shows it for as long as it lasts. */
  setProblem(setting: keyof DesktopProblems, problem: string | undefined): void {
    if (problem && problem !== this.problems[setting]) this.parts.windows.warn(problem)
    this.problems[setting] = problem
  }

  leave(): void {
    this.hasLeft = true
    this.tray.remove()
    this.shortcut.set('')
  }

  private tellBacklogs(
    method: 'backlog.pause' | 'backlog.resume',
    isMeant: (backlog: Backlog) => boolean,
  ): void {
    const { roster, windows } = this.parts
    for (const { client } of roster.backlogs().filter(isMeant))
      client.call(method, {}).catch((error: unknown) => windows.warn(messageOf(error)))
  }

  private hasHost(): Promise<boolean> {
    return hasTrayHost(process.platform, runThrough(this.parts.source.client))
  }

  private followWork(): void {
    this.holdAwake(this.settings?.keepAwake === true && this.parts.roster.localEntries().some(isGettingOn))
  }

  private attempt(setting: keyof DesktopProblems, change: () => void): void {
    try {
      change()
      this.setProblem(setting, undefined)
    } catch (error) {
      this.setProblem(setting, messageOf(error))
    }
  }
}
