import type { ChatItem } from '@shared/chat'
import { withRelativePaths } from './paths'

const HIGHLIGHT = 'found'

/** Each line of a query is looked for by itself. */
const patternOf = (query: string, flags: string): RegExp =>
  new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('\n', '|'), flags)

function textsOf(item: ChatItem, folder: string): (string | undefined)[] {
  if (item.kind === 'plan') return item.steps.map(({ text }) => text)
  if (item.kind === 'user') return [item.text, item.context]
  if (item.kind !== 'tool') return [item.text]
  const { title, command, input, output, diffs = [] } = withRelativePaths(item, folder)
  return [title, command ?? input, output, ...diffs.flatMap(({ path, patch }) => [path, patch])]
}

/** The ids of the items that hold the query, in any letter case. */
export function findItems(items: readonly ChatItem[], query: string, folder: string): string[] {
  if (!query) return []
  const pattern = patternOf(query, 'i')
  return items
    .filter((item) => textsOf(item, folder).some((text = '') => pattern.test(text)))
    .map(({ id }) => id)
}

/** Marks the query in an element, and returns what takes the marks away. */
export function highlightIn(
  element: HTMLElement,
  query: string,
  onMarked: (first: Element) => void,
): () => void {
  const ranges: Range[] = []
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT)
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    for (const { index, 0: match } of node.textContent?.matchAll(patternOf(query, 'gi')) ?? []) {
      const range = new Range()
      range.setStart(node, index)
      range.setEnd(node, index + match.length)
      ranges.push(range)
    }
  }
  const marks = CSS.highlights.get(HIGHLIGHT) ?? new Highlight()
  CSS.highlights.set(HIGHLIGHT, marks)
  for (const range of ranges) marks.add(range)
  const frame = requestAnimationFrame(() => {
    const first = ranges[0]?.startContainer.parentElement
    if (first) onMarked(first)
  })
  return () => {
    cancelAnimationFrame(frame)
    for (const range of ranges) marks.delete(range)
  }
}
