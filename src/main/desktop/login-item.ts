import { rmSync } from 'node:fs'
import { join } from 'node:path'
import type { App } from 'electron'
import { replaceFile } from '../store/files'
import { ENTRY_NAME, desktopEntry, execLine, readEntry } from './desktop-entry'
import type { Installation } from './installation'

export const AT_LOGIN = '--at-login'

type LoginItems = Pick<App, 'getLoginItemSettings' | 'setLoginItemSettings'>

function setAutostart(installation: Installation, isOn: boolean): void {
  const { env, userHome } = installation
  const path = join(env.XDG_CONFIG_HOME || join(userHome, '.config'), 'autostart', ENTRY_NAME)
  if (!isOn) return rmSync(path, { force: true })
  const exec = execLine(installation, AT_LOGIN)
  if (!readEntry(path).includes(exec)) replaceFile(path, desktopEntry(installation, exec), 0o644)
}

/** An item that is already right is left alone, since the user may have disabled it in the system's own settings. */
export function setStartAtLogin(installation: Installation, items: LoginItems, isOn: boolean): void {
  const { platform, isPackaged, executable, args } = installation
  if (platform !== 'darwin' && platform !== 'win32') return setAutostart(installation, isOn)
  if (platform === 'darwin' && !isPackaged && isOn)
    throw new Error('On macOS, only the installed Muster app can start at login.')
  const item = platform === 'win32' ? { path: executable, args: [...args, AT_LOGIN] } : {}
  const { openAtLogin, status } = items.getLoginItemSettings(item)
  const isRegistered = openAtLogin || status === 'requires-approval'
  if (isRegistered !== isOn) items.setLoginItemSettings({ ...item, openAtLogin: isOn })
  // macOS reports no failure, so it is asked again.
  if (platform === 'darwin' && isOn && !items.getLoginItemSettings().openAtLogin)
    throw new Error(
      'macOS does not start Muster at login. It needs a signed app that is allowed in System Settings, Login Items.',
    )
}

/** A macOS login item has no arguments. */
export const wasStartedAtLogin = (platform: NodeJS.Platform, argv: string[], items: LoginItems): boolean =>
  argv.includes(AT_LOGIN) || (platform === 'darwin' && items.getLoginItemSettings().wasOpenedAtLogin)
