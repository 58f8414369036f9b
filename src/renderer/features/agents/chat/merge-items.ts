import type { ChatItem } from '@shared/chat'

/** Puts new and changed items in their places. One from before the first is left for its page to bring. */
export function mergeItems(items: readonly ChatItem[], changed: readonly ChatItem[]): ChatItem[] {
  const merged = [...items]
  for (const item of changed) {
    if (item.position < (items[0]?.position ?? 0)) continue
    const index = merged.findLastIndex(({ position }) => position <= item.position)
    if (merged[index]?.position === item.position) merged[index] = item
    else merged.splice(index + 1, 0, item)
  }
  return merged
}
