// bash hands over its line unparsed and inserts a reply unquoted, so both are done here.

type Quote = '' | "'" | '"'

/** Splits a line that may end in the middle of a word, or inside a quote. Nothing is expanded. */
export function splitUnfinished(line: string): { words: string[]; quote: Quote } {
  const words: string[] = []
  let word: string | undefined
  let quote: Quote = ''
  for (let at = 0; at < line.length; at++) {
    const mark = line.charAt(at)
    const escapes =
      mark === '\\' && (quote === '' || (quote === '"' && /^[$`"\\]?$/.test(line.charAt(at + 1))))
    if (!quote && /\s/.test(mark)) {
      if (word !== undefined) words.push(word)
      word = undefined
      continue
    }
    word ??= ''
    if (escapes) word += line.charAt(++at)
    else if (mark === quote) quote = ''
    else if (!quote && (mark === "'" || mark === '"')) quote = mark
    else word += mark
  }
  return { words: [...words, word ?? ''], quote }
}

function quotedWithin(quote: Quote, text: string): string {
  if (!quote) return text.replace(/[^\w@%+,./\u00a1-\u{10ffff}-]/gu, '\\$&')
  const inner =
    quote === "'" ? text.replaceAll("'", `'\\''`) : text.replace(/[$`"\\]/g, '\\$&').replaceAll('!', '"\\!"')
  // Readline takes a first quote mark for the opening one, and a last for the closing one.
  return `${inner.startsWith(quote) ? quote : ''}${inner}${inner.endsWith(quote) ? quote : ''}`
}

/** What may replace `replaced`, the end of `line` that readline takes for the word: it breaks at quotes, `:` and `=` too. */
export function bashReplies(line: string, replaced: string, values: string[]): string[] {
  const typed = splitUnfinished(line).words.at(-1) ?? ''
  const { words, quote } = splitUnfinished(line.slice(0, line.length - replaced.length))
  const kept = words.at(-1) ?? ''
  return values
    .filter((value) => value.startsWith(typed))
    .map((value) => quotedWithin(quote, value.slice(kept.length)))
}
