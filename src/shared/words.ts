// A command as a user types it into a field.
import { split } from 'shlex'
import { MusterError } from './errors'
import { quotePosix } from './text'

export function splitWords(text: string, platform: string | undefined): string[] {
  try {
    return platform === 'win32' ? splitForWindows(text) : split(text)
  } catch {
    throw new MusterError(
      'invalid',
      `A quote is not closed. Put a word with an apostrophe in double quotes: "it's".`,
    )
  }
}

/** A backslash is part of a path there. Only quotes group, and a doubled one stands for itself. */
function splitForWindows(text: string): string[] {
  return Array.from(text.match(/(?:(?:"[^"]*")+|(?:'[^']*')+|\S)+/g) ?? [], (word) =>
    word.replace(/((?:"[^"]*")+|(?:'[^']*')+)|["']/g, (quote, run?: string) => {
      if (!run) throw new Error(`A ${quote} is not closed.`)
      return run.slice(1, -1).replaceAll(run.charAt(0).repeat(2), run.charAt(0))
    }),
  )
}

export function joinWords(words: readonly string[], platform: string | undefined): string {
  if (platform !== 'win32') return words.map(quotePosix).join(' ')
  return words.map((word) => (/^[^\s"']+$/.test(word) ? word : `"${word.replaceAll('"', '""')}"`)).join(' ')
}
