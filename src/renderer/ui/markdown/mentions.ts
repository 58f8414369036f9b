/** What may be the name of a file, and a place in it. */
export interface Named {
  name: string
  line?: number
  column?: number
}

export interface Mention extends Named {
  start: number
  end: number
}

const LONGEST_NAME = 500
const MOST_MENTIONS = 200
/** An address is taken whole, so that no part of it passes for a path. */
const WORD =
  /[a-z]{2,12}:\/\/\S*|(?:\b[A-Za-z]:(?=[\\/]))?(?:[\p{L}\p{M}\p{N}_.~@$+/\\-]|(?<=\/)[[(]{1,2}[\w.-]{1,60}[\])]{1,2})+/gu
/** `:1:2`, `:1-9`, `(1,2)`, `#L1`, and Python's `", line 1`. */
const PLACE =
  /^(?::(\d{1,9})(?::(\d{1,9})|-\d{1,9})?|\((\d{1,9})(?:, ?(\d{1,9}))?\)|#L(\d{1,9})(?:-L?\d{1,9})?|"?,? line (\d{1,9}))/

function placeAt(text: string, at: number): Omit<Named, 'name'> & { length: number } {
  const [whole = '', ...parts] = PLACE.exec(text.slice(at, at + 32)) ?? []
  const [line, column] = parts.filter(Boolean).map(Number)
  return { line, column, length: whole.length }
}

/** The words of a text that look like files. Whether they are is for the engine to say. */
export function findMentions(text: string): Mention[] {
  const mentions: Mention[] = []
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (mentions.length === MOST_MENTIONS) break
    if (word.length > LONGEST_NAME || index < (mentions.at(-1)?.end ?? 0)) continue
    const named = word.startsWith('file://') ? (/^[^:#)'"]*(:\/[^:#)'"]*)*/.exec(word)?.[0] ?? '') : word
    const written = named.replace(/\.+$/, '')
    const name = written.replace(/^file:\/\/(\/(?=[A-Za-z]:))?|^@(?=.*\.)/, '')
    const { length, ...place } = placeAt(text, index + written.length)
    const isLikely = /\p{L}/u.test(name) && (place.line !== undefined || /[\\/].|\.\p{L}\w*$/u.test(name))
    if (isLikely && !name.includes('://'))
      mentions.push({ name, ...place, start: index, end: index + written.length + length })
  }
  return mentions
}

/** What a link's address names, unless it leads to the web or within the page. */
export function namedBy(address: string): Named | undefined {
  if (/^(#|\/\/|[a-z][a-z+-]+:(?!\d))/i.test(address) && !address.startsWith('file://')) return undefined
  const path = address.replace(/^file:\/\/(\/(?=[A-Za-z]:))?/, '')
  const end = path.search(/:\d|[#?]|$/)
  const { line, column } = placeAt(path, end)
  try {
    return end > 0 ? { name: decodeURIComponent(path.slice(0, end)), line, column } : undefined
  } catch {
    return { name: path.slice(0, end), line, column }
  }
}
