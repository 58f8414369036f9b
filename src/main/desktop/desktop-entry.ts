import { readFileSync } from 'node:fs'
import { APP_ID } from '@shared/desktop'
import { dataFolder } from '../store/home'
import { lastingIcon } from './icon'
import type { Installation } from './installation'

/** Not `muster.desktop`, which would hide the entry of a package that is installed later. */
export const ENTRY_NAME = `${APP_ID}.desktop`

const ESCAPES: Record<string, string> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' }
const asValue = (text: string): string => text.replace(/[\\\n\r\t]/g, (found) => ESCAPES[found] ?? found)

/** Quoted only where it must be, because xdg-open on a bare window manager knows nothing of quotes. */
export function execWord(word: string): string {
  const quoted = /^[^\s"'\\><~|&;$*?#()`]+$/.test(word) ? word : `"${word.replace(/["`$\\]/g, '\\$&')}"`
  return asValue(quoted).replaceAll('%', '%%')
}

/** The `Exec` line that starts this copy on this data folder. `tail` is added as it is. */
export function execLine({ env, platform, userHome, executable, args }: Installation, tail: string): string {
  const home = env.MUSTER_HOME ? ['env', `MUSTER_HOME=${dataFolder(env, platform, userHome)}`] : []
  return `Exec=${[...home, executable, ...args].map(execWord).join(' ')} ${tail}`
}

/** A freedesktop.org entry. `TryExec` retires it when the program is removed. */
export function desktopEntry(installation: Installation, ...lines: string[]): string {
  const icon = lastingIcon(installation)
  const common = ['[Desktop Entry]', 'Type=Application', 'Name=Muster', 'Terminal=false']
  const own = [...(icon ? [`Icon=${asValue(icon)}`] : []), `TryExec=${asValue(installation.executable)}`]
  return [...common, ...own, ...lines, ''].join('\n')
}

/** Empty when there is none. */
export function readEntry(path: string): string {
  try {
    return readFileSync(path, 'utf8')
  } catch {
    return ''
  }
}
