import type { GlobalShortcut } from 'electron'
import { oneLine } from '@shared/text'

const MODIFIER = /^(Command|Cmd|Control|Ctrl|CommandOrControl|CmdOrCtrl|Alt|Option|AltGr|Shift|Super|Meta)$/i
const FUNCTION_KEY = /^F([1-9]|1\d|2[0-4])$/i
const KEY =
  /^([!-~]|Plus|Space|Tab|Backspace|Delete|Insert|Return|Enter|Up|Down|Left|Right|Home|End|PageUp|PageDown|Escape|Esc|num(\d|dec|add|sub|mult|div))$/i

/** Electron skips words that it does not know, so "Crtl+K" would take the K key from every program. */
function flawOf(shortcut: string, platform: NodeJS.Platform): string | undefined {
  const modifiers = shortcut.split('+').map((part) => part.trim())
  const key = modifiers.pop() ?? ''
  if (!modifiers.every((word) => MODIFIER.test(word)) || !(KEY.test(key) || FUNCTION_KEY.test(key)))
    return 'is not a shortcut. Write it like Alt+Shift+Space.'
  if (platform !== 'darwin' && modifiers.some((word) => /^(Command|Cmd|Option)$/i.test(word)))
    return 'uses a key that only macOS has. Use Ctrl, Alt or Super.'
  if (!FUNCTION_KEY.test(key) && modifiers.every((word) => /^Shift$/i.test(word)))
    return `would get in the way of typing. Add Ctrl, Alt or ${platform === 'darwin' ? 'Cmd' : 'Super'}.`
  return undefined
}

/** One shortcut that works from any program. */
export class Shortcut {
  /** Empty while there is none. */
  registered = ''

  constructor(
    private readonly system: Pick<GlobalShortcut, 'register' | 'unregister'>,
    private readonly platform: NodeJS.Platform,
    private readonly onPress: () => void,
  ) {}

  /** Empty text turns it off. Throws a sentence for the user when it cannot be had. */
  set(shortcut: string): void {
    if (shortcut === this.registered) return
    if (this.registered) this.system.unregister(this.registered)
    this.registered = ''
    if (!shortcut) return
    const named = `The Quick launch shortcut "${oneLine(shortcut, 60)}"`
    const flaw = flawOf(shortcut, this.platform)
    if (flaw) throw new Error(`${named} ${flaw}`)
    if (!this.system.register(shortcut, this.onPress))
      throw new Error(`${named} is taken by another program, or this desktop does not allow it.`)
    this.registered = shortcut
  }
}
