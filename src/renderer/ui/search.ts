const fold = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase()

/** The items whose text holds every word of the query, those that start with it first. */
export function search<Item>(items: readonly Item[], query: string, textOf: (item: Item) => string): Item[] {
  const words = fold(query).split(/\s+/).filter(Boolean)
  if (words.length === 0) return [...items]
  const hits = items
    .map((item) => ({ item, text: fold(textOf(item)) }))
    .filter(({ text }) => words.every((word) => text.includes(word)))
  const leads = ({ text }: { text: string }): number => Number(text.startsWith(words.join(' ')))
  return hits.sort((a, b) => leads(b) - leads(a)).map(({ item }) => item)
}
