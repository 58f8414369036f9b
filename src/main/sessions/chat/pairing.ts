import type { ChatItem, UserItem } from '@shared/chat'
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

/** What follows each message that was sent, up to the next. What comes before the first is under no message. */
function turnsOf(items: ChatItem[]): Map<UserItem | undefined, ChatItem[]> {
  let turn: ChatItem[] = []
  const turns = new Map<UserItem | undefined, ChatItem[]>([[undefined, turn]])
  for (const item of items)
    if (item.kind !== 'user') turn.push(item)
    else if (!item.status) turns.set(item, (turn = []))
  return turns
}

const stepsIn = (turn: ChatItem[]): number =>
  turn.filter(({ kind }) => kind === 'assistant' || kind === 'tool').length

/**
 * A replay, with the turns that Muster saw for itself as it saw them. Agents forget that a call was denied, and
 * never knew a message's checkpoint, or which part of it the user wrote. A turn that has since gone on is the agent's.
 */
export function withKnownTurns(replayed: ChatItem[], known: ChatItem[]): ChatItem[] {
  const [theirs, ours] = [turnsOf(replayed), turnsOf(known)]
  const messagesOf = (turns: typeof ours): UserItem[] =>
    [...turns.keys()].filter((message) => message !== undefined)
  const own = new Map(
    Array.from(pairUp(messagesOf(ours), messagesOf(theirs)), ([mine, stored]) => [stored, mine]),
  )
  return [...theirs].flatMap(([stored, turn]) => {
    const mine = stored && own.get(stored)
    if (!mine) return stored ? [stored, ...turn] : turn
    const seen = ours.get(mine) ?? []
    return [
      { ...mine, anchor: stored.anchor ?? mine.anchor },
      ...(stepsIn(seen) >= stepsIn(turn) ? seen : turn),
    ]
  })
}
