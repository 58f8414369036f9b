import type { UserItem } from '@shared/chat'
import { withContext } from '../preparation'

interface Said {
  anchor?: string
  text: string
}

/** An agent stores an image as a block of its own, which is read back as this. */
const keyOf = (text: string): string => text.replace(/^(\[image\]\n?)+|(\n?\[image\])+$/g, '').trim()

/**
 * Finds Muster's messages among those that the agent has stored: by anchor, and else by text.
 * A text that the two sides have not said equally often is left unpaired, since it could be any of them.
 */
export function pairUp<Theirs extends Said>(ours: UserItem[], theirs: Theirs[]): Map<UserItem, Theirs> {
  const byAnchor = new Map(theirs.map((said) => [said.anchor, said]))
  const pairs = new Map<UserItem, Theirs>()
  for (const item of ours) {
    const said = item.anchor === undefined ? undefined : byAnchor.get(item.anchor)
    if (said) pairs.set(item, said)
  }
  const paired = new Set(pairs.values())
  const theirsByText = Map.groupBy(
    theirs.filter((said) => !paired.has(said)),
    ({ text }) => keyOf(text),
  )
  const oursByText = Map.groupBy(
    ours.filter((item) => !pairs.has(item) && !item.status),
    ({ text, context }) => keyOf(withContext(text, context)),
  )
  for (const [text, items] of oursByText) {
    const alike = theirsByText.get(text)
    if (alike?.length === items.length)
      items.forEach((item, index) => pairs.set(item, alike[index] as Theirs))
  }
  return pairs
}
