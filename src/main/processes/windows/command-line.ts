// Windows hands a program one line of text, which the program cuts into arguments by the C runtime's rules.

export const COMMAND_LINE_LIMIT = 32_766

/** Backslashes escape only in front of a quote. `quote` is what stands for one inside quotes. */
export const inQuotes = (word: string, quote = '\\"'): string =>
  `"${word.replace(/(\\*)("|$)|\\+/g, (all, slashes?: string, end?: string) =>
    slashes === undefined ? all : slashes + slashes + (end ? quote : ''),
  )}"`

export const joinCommandLine = (words: readonly string[]): string =>
  words.map((word) => (/^[^\s"]+$/.test(word) ? word : inQuotes(word))).join(' ')

export function splitCommandLine(line: string): string[] {
  const words: string[] = []
  let word: string | undefined
  let isQuoted = false
  for (const [piece, slashes, quotes] of line.matchAll(/(\\*)("+)|\\+|[ \t]+|[^\\" \t]+/g)) {
    if (!isQuoted && /^[ \t]/.test(piece)) {
      if (word !== undefined) words.push(word)
      word = undefined
    } else if (slashes === undefined || quotes === undefined) word = (word ?? '') + piece
    else {
      const escaped = slashes.length % 2
      word = (word ?? '') + slashes.slice(0, slashes.length >> 1) + '"'.repeat(escaped)
      for (let left = quotes.length - escaped; left > 0; left--) {
        const isDoubled = isQuoted && left > 1
        if (isDoubled) left--
        else isQuoted = !isQuoted
        word += isDoubled ? '"' : ''
      }
    }
  }
  return word === undefined ? words : [...words, word]
}
