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
const HUMPED_WORD = /\b[A-Za-z\d]{0,40}?(?:[a-z\d][A-Z]|[A-Z]{2}[a-z])[A-Za-z\d]{0,40}\b/g

const spaced = (text: string): string =>
  MAY_BE_UNSPACED.test(text) ? text.normalize('NFC').replace(UNSPACED, ' $& ') : text

/** A name such as `getUserName` is indexed whole, and again by its parts. */
export function indexable(text: string): string {
  const humped = /[a-z\d][A-Z]|[A-Z]{2}[a-z]/.test(text) ? text.replaceAll('_', ' ').match(HUMPED_WORD) : null
  return humped ? `${spaced(text)}\n${[...new Set(humped)].join(' ').replace(HUMP, ' ')}` : spaced(text)
}

/** The query's words, and its phrases in double quotes. Those with nothing to search for are left out. */
export function termsOf(query: string): string[] {
  return Array.from(query.matchAll(/"([^"]+)"|\S+/g), ([word, phrase]) => phrase ?? word)
    .filter((term) => /[\p{L}\p{N}]/u.test(term))
    .slice(0, MOST_TERMS)
}

/** Every term must be in the message, its parts in order. The last part may be the start of a word. */
export function matchExpression(terms: string[]): string {
  function phrase(term: string): string {
    const words = spaced(term)
      .replace(/[^\p{L}\p{N}\p{M}]+/gu, ' ')
      .trim()
    return `"${words}"${words.length - words.lastIndexOf(' ') > SHORTEST_PREFIX ? '*' : ''}`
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
