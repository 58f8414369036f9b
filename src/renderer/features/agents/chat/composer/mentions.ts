export interface Mention {
  /** Where its `@` is. */
  start: number
  query: string
}

const LONGEST_QUERY = 200

/** The mention that is being typed at the caret. An `@` inside a word, as in an address, starts none. */
export function mentionAt(text: string, caret: number): Mention | undefined {
  const word =
    text
      .slice(Math.max(0, caret - LONGEST_QUERY), caret)
      .split(/\s/)
      .at(-1) ?? ''
  return word.startsWith('@') ? { start: caret - word.length, query: word.slice(1) } : undefined
}
