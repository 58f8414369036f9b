import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { Notification, app } from 'electron'
import type { AppUpdater } from 'electron-updater'
import { MusterError, messageOf } from '@shared/errors'
import { oneLine } from '@shared/text'
import { ownCopy } from '../cli/own-copy'

/** The first check stays out of the way of start-up. */
const FIRST_CHECK_MS = 30_000
const CHECK_EVERY_MS = 6 * 3600 * 1000

let report: (line: string) => void = () => undefined
let loading: Promise<AppUpdater> | undefined
let downloadedVersion: string | undefined

const readyMessage = (version: string): string => `Muster ${version} will be installed when you quit.`
/** The library's errors go on with headers and stack traces. */
const reasonOf = (error: unknown): string => oneLine(messageOf(error).split('\n')[0] ?? '', 300)

/** Why this copy cannot update itself, if it cannot. */
function obstacle(): string | undefined {
  const { isPackaged, appImage } = ownCopy()
  const hasResource = (name: string): boolean => existsSync(join(process.resourcesPath, name))
  if (!isPackaged) return 'This copy of Muster is updated with git or npm.'
  if (!hasResource('app-update.yml')) return 'This copy of Muster was packaged without an update feed.'
  // An APPIMAGE inherited from another program would have the updater replace that program.
  if (process.platform === 'linux' && !appImage && !hasResource('package-type'))
    return 'On Linux, only the AppImage and the deb update themselves.'
  return undefined
}

async function loadUpdater(): Promise<AppUpdater> {
  const { autoUpdater } = (await import('electron-updater')).default
  autoUpdater.logger = null
  // Only the user ends their agents, so an update waits for a quit. `app.exit(0)` counts as one.
  autoUpdater.autoInstallOnAppQuit = true
  autoUpdater.disableWebInstaller = true
  autoUpdater.on('error', (error) => report(`Could not update: ${reasonOf(error)}`))
  autoUpdater.on('update-downloaded', ({ version }) => {
    if (version === downloadedVersion) return
    downloadedVersion = version
    report(readyMessage(version))
    if (Notification.isSupported())
      new Notification({ title: 'Update ready', body: readyMessage(version), silent: true }).show()
  })
  return autoUpdater
}

/** Asks the feed now, starts any download, and returns a sentence for the user. */
export async function checkForUpdates(): Promise<string> {
  const reason = obstacle()
  if (reason) return reason
  const updater = await (loading ??= loadUpdater())
  const result = await updater.checkForUpdates().catch((error: unknown) => {
    throw new MusterError('failed', `Could not check for updates: ${reasonOf(error)}`)
  })
  if (!result?.isUpdateAvailable) return `Muster ${app.getVersion()} is the newest version.`
  // A failure is reported through the updater's own event.
  result.downloadPromise?.catch(() => undefined)
  const { version } = result.updateInfo
  return version === downloadedVersion
    ? readyMessage(version)
    : `Muster ${version} is being downloaded, and will be installed when you quit.`
}

/** Checks now and then. Without a feed it loads nothing and sets no timer. */
export function watchForUpdates(log: (line: string) => void): void {
  if (obstacle()) return
  report = log
  const check = (): void => void checkForUpdates().catch(() => undefined)
  setTimeout(check, FIRST_CHECK_MS).unref()
  setInterval(check, CHECK_EVERY_MS).unref()
}
