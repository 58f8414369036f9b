// A command as a user types it into a field.
import { split } from 'shlex'
import { quotePosix } from './text'

/** On Windows a backslash is part of a path. Only quotes group there, and a doubled one stands for itself. */
export function splitWords(text: string, platform: string | undefined): string[] {
  if (platform !== 'win32') return split(text)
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
