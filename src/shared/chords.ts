/** Modifiers and one key, always spelled the same way, such as `Ctrl+Alt+J`. */
export type Chord = string

export type KeyPress = Record<'key' | 'code', string> &
  Record<'ctrlKey' | 'altKey' | 'shiftKey' | 'metaKey', boolean>

const MODIFIERS = ['Ctrl', 'Alt', 'Shift', 'Meta']

/** Shift changes these characters, so they go by their place on the keyboard. */
const PUNCTUATION: Record<string, string> = {
  Comma: ',',
  Period: '.',
  Slash: '/',
  Backslash: '\\',
  Semicolon: ';',
  Quote: "'",
  Backquote: '`',
  Equal: '=',
  Minus: '-',
  BracketLeft: '[',
  BracketRight: ']',
}

export const KEYS = [
  ...'ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789'.split(''),
  ...Object.values(PUNCTUATION),
  ...Array.from({ length: 24 }, (_, index) => `F${index + 1}`),
  ...'Up Down Left Right Home End PageUp PageDown Insert Delete Backspace Enter Space Tab Escape'.split(' '),
]

const SPELLINGS = new Map(
  Object.entries({
    ...Object.fromEntries([...MODIFIERS, ...KEYS].map((name) => [name, name])),
    ...PUNCTUATION,
    Control: 'Ctrl',
    Option: 'Alt',
    Cmd: 'Meta',
    Command: 'Meta',
    Super: 'Meta',
    Win: 'Meta',
    Return: 'Enter',
    Esc: 'Escape',
    ArrowUp: 'Up',
    ArrowDown: 'Down',
    ArrowLeft: 'Left',
    ArrowRight: 'Right',
  }).map(([written, name]) => [written.toLowerCase(), name]),
)

const SYMBOLS: Record<string, string> = { Up: '↑', Down: '↓', Left: '←', Right: '→' }
const MAC_SYMBOLS: Record<string, string> = { ...SYMBOLS, Ctrl: '⌃', Alt: '⌥', Shift: '⇧', Meta: '⌘' }

/** Only a function key may go without Ctrl, Alt or Meta: any other is needed for typing. */
function chordOf(modifiers: string[], key: string): Chord | undefined {
  const isTyping = modifiers.every((name) => name === 'Shift') && !/^F\d/.test(key)
  if (isTyping || !KEYS.includes(key)) return undefined
  return [...MODIFIERS.filter((name) => modifiers.includes(name)), key].join('+')
}

/** Reads a chord in any letter case and order. */
export function parseChord(text: string): Chord | undefined {
  const names = text.split('+').map((part) => SPELLINGS.get(part.trim().toLowerCase()) ?? '')
  const modifiers = names.filter((name) => MODIFIERS.includes(name))
  const [key, ...others] = names.filter((name) => !MODIFIERS.includes(name))
  return key && others.length === 0 ? chordOf(modifiers, key) : undefined
}

export function pressedChord({ key, code, ctrlKey, altKey, shiftKey, metaKey }: KeyPress): Chord | undefined {
  const held = [ctrlKey, altKey, shiftKey, metaKey]
  // A layout without Latin letters still has their places.
  const name = /^[a-z]$/i.test(key) ? key : code.replace(/^(Key|Digit)/, '')
  return chordOf(
    MODIFIERS.filter((_, index) => held[index]),
    SPELLINGS.get(name.toLowerCase()) ?? '',
  )
}

export function chordLabel(chord: Chord, platform: string): string {
  const isMac = platform === 'darwin'
  const symbols = isMac ? MAC_SYMBOLS : SYMBOLS
  return chord
    .split('+')
    .map((name) => symbols[name] ?? name)
    .join(isMac ? '' : '+')
}

/** Shells, editors and agents use plain Ctrl, Alt and function keys. */
export const isNeededByTerminals = (chord: Chord): boolean => !/Meta\+|Ctrl\+(Alt|Shift)\+/.test(chord)
