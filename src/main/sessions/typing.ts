// Tells from the user's keys whether an input box may hold unsent text, for agents whose screen cannot be read.

export interface Typing {
  /** Characters typed since the last submit. Infinity once keys have done what cannot be counted. */
  length: number
  isInPaste: boolean
  hasLines: boolean
  endsInBackslash: boolean
}

export const NOTHING_TYPED: Typing = { length: 0, isInPaste: false, hasLines: false, endsInBackslash: false }

/** Mouse and focus reports, which nobody typed. */
const REPORTS = /\x1b\[(?:<[\d;]+[mM]|M[^]{3}|[IO])/g
const KEYS = /\x1b\[[0-?]*[ -/]*[@-~]|\x1bO[A-Z]|\x1b[^\x1b]|[^]/gu

export const withoutReports = (input: string): string => input.replace(REPORTS, '')

function press(typing: Typing, key: string): Typing {
  const add = (hasLines = false): Typing => ({
    ...typing,
    length: typing.length + 1,
    hasLines: typing.hasLines || hasLines,
    endsInBackslash: key === '\\',
  })
  const lostCount = { ...typing, length: Infinity, endsInBackslash: false }
  if (key === '\x1b[200~' || key === '\x1b[201~') return { ...typing, isInPaste: key === '\x1b[200~' }
  if (typing.isInPaste) return add(key === '\r' || key === '\n')
  if (key === '\r') return typing.endsInBackslash ? add(true) : NOTHING_TYPED
  if (key === '\x03') return NOTHING_TYPED
  if (['\n', '\x1b\r', '\x1b[13;2u'].includes(key)) return add(true)
  if (key === '\x15') return typing.hasLines || typing.length === Infinity ? typing : NOTHING_TYPED
  if (key === '\x7f' || key === '\b')
    return { ...typing, length: Math.max(0, typing.length - 1), endsInBackslash: false }
  // Up, Down, Tab and their like can bring in text from history, completion or the clipboard.
  if (/^(\x1b[[O][AB]|[\t\x0e\x10\x12\x16\x19])$/.test(key)) return lostCount
  if (key === '\x1b') return typing
  // After a move of the cursor, a Backspace may delete nothing.
  if (/^\p{Cc}/u.test(key)) return typing.length > 0 ? lostCount : typing
  return add()
}

export function afterKeys(typing: Typing, input: string): Typing {
  let result = typing
  for (const [key] of withoutReports(input).matchAll(KEYS)) result = press(result, key)
  return result
}
