const graphemes = new Intl.Segmenter()

/** Makes foreign text fit for a label: one line, no control characters, at most `length` code units. */
export function oneLine(text: string, length: number): string {
  const flat = text
    .slice(0, length * 16)
    .replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ')
    .trim()
  if (flat.length <= length) return flat
  let cut = ''
  for (const { segment } of graphemes.segment(flat)) {
    if (cut.length + segment.length >= length) break
    cut += segment
  }
  return `${cut.trimEnd()}…`
}

export const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1)

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : noun.endsWith('s') ? 'es' : 's'}`
}

export function formatBytes(bytes: number): string {
  const units = ['B', 'KB', 'MB', 'GB', 'TB']
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10))
  const value = bytes / 1024 ** power
  return `${Number(value.toFixed(value < 10 ? 1 : 0))} ${units[power]}`
}

/** Quotes text as one word for a POSIX shell. */
export function quotePosix(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`
}

/** One command or several, as a list without blanks. */
export const asList = (value: string | string[] = []): string[] =>
  [value]
    .flat()
    .map((item) => item.trim())
    .filter(Boolean)

/** Names up to `most` of them, and counts the rest. */
export function someOf(names: string[], most: number): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '')
}

/** A rate limit's span, as in "5-hour limit". */
export function windowName(minutes: number): string {
  if (minutes % 1440 === 0) return `${minutes / 1440}-day`
  return minutes % 60 === 0 ? `${minutes / 60}-hour` : `${minutes}-minute`
}

/** A file, as agents expect it to be named in a prompt. */
export const mentionOf = (path: string): string =>
  `@${/[\s"]/.test(path) ? `"${path.replaceAll('"', '\\"')}"` : path} `
