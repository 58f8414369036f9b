// How text becomes the words of the index, and a query the same words. Query text is never FTS syntax.

const MOST_TERMS = 16
const SHORTEST_PREFIX = 3
const SNIPPET_BEFORE = 50
const SNIPPET_LENGTH = 200

/** Scripts that are written without spaces, or that join particles to their words. Each character becomes a word. */
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]/gu
const MAY_BE_UNSPACED = /[\u0e00-\u1fff\u2e80-\uffff]/
const HUMP = /(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g
const HUMP_MARK = /[a-z\d][A-Z]|[A-Z][A-Z][a-z]/g
const LONGEST_NAME = 80

const spaced = (text: string): string =>
  MAY_BE_UNSPACED.test(text) ? text.normalize('NFC').replace(UNSPACED, ' $& ') : text

const isUpper = (code: number): boolean => code >= 65 && code <= 90
const isLower = (code: number): boolean => code >= 97 && code <= 122
const isInName = (code: number): boolean => isLower(code) || isUpper(code) || (code >= 48 && code <= 57)

/** A name such as `getUserName` is indexed whole, and again by its parts. By hand, since this sees every byte. */
export function indexable(text: string): string {
  let parts = ''
  for (HUMP_MARK.lastIndex = 0; HUMP_MARK.test(text);) {
    let [start, end] = [HUMP_MARK.lastIndex - 1, HUMP_MARK.lastIndex]
    while (isInName(text.charCodeAt(start - 1))) start--
    while (isInName(text.charCodeAt(end))) end++
    HUMP_MARK.lastIndex = end
    if (end - start > LONGEST_NAME) continue
    for (let at = start + 1; at < end; at++) {
      const isHump =
        isUpper(text.charCodeAt(at)) &&
        (!isUpper(text.charCodeAt(at - 1)) || isLower(text.charCodeAt(at + 1)))
      if (!isHump) continue
      parts += ` ${text.slice(start, at)}`
      start = at
    }
    parts += ` ${text.slice(start, end)}`
  }
  return spaced(text) + parts
}

/** The query's words, and its phrases in double quotes. Those with nothing to search for are left out. */
export function termsOf(query: string): string[] {
  return Array.from(query.matchAll(/"([^"]+)"|\S+/g), ([word, phrase]) => phrase ?? word)
    .filter((term) => /[\p{L}\p{N}]/u.test(term))
    .slice(0, MOST_TERMS)
}

/** Every term must be in the message, its parts in order. With `isPrefix`, the last part may be the start of a word. */
export function matchExpression(terms: string[], isPrefix = true): string {
  function phrase(term: string): string {
    const words = spaced(term)
      .replace(/[^\p{L}\p{N}\p{M}]+/gu, ' ')
      .trim()
    return `"${words}"${isPrefix && words.length - words.lastIndexOf(' ') > SHORTEST_PREFIX ? '*' : ''}`
  }
  return terms
    .map((term) => `(${[...new Set([term, term.replace(HUMP, ' ')])].map(phrase).join(' OR ')})`)
    .join(' AND ')
}

/** Lower case without accents, one code unit for each of the original's. */
const folded = (text: string): string =>
  text.replace(/[^\0-@[-\x7f]/g, (letter) => letter.normalize('NFD').toLowerCase()[0] ?? letter)

/** One line of a text around the first place where it has a term, and where the terms are in that line. */
export function snippetOf(
  text: string,
  terms: string[],
): { snippet: string; highlights: [number, number][] } {
  const sources = terms
    .map((term) =>
      (folded(term.replace(HUMP, ' ')).match(/[\p{L}\p{N}\p{M}]+/gu) ?? []).join('[^\\p{L}\\p{N}]{0,8}'),
    )
    .filter(Boolean)
  const pattern = new RegExp(sources.join('|') || '$^', 'gu')
  const flat = text.replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ').trim()
  const first = folded(flat).search(pattern)
  const start = first > SNIPPET_BEFORE ? first - SNIPPET_BEFORE : 0
  const part = flat.slice(start, start + SNIPPET_LENGTH).toWellFormed()
  const snippet = `${start > 0 ? '…' : ''}${part}${start + SNIPPET_LENGTH < flat.length ? '…' : ''}`
  return {
    snippet,
    highlights: Array.from(folded(snippet).matchAll(pattern), (found) => [
      found.index,
      found.index + found[0].length,
    ]),
  }
}
