import type { EngineClient } from '@shared/client'
import { messageOf } from '@shared/errors'
import type { Locator, MessagePage, TranscriptChange } from '@shared/transcripts'
import { toast } from '@/ui/overlays'
import { endOf, joined, withPage } from './mirror'
import type { Mirror } from './mirror'

/** How many messages are read before one that is jumped to. */
const LEAD = 100

export interface Followed {
  /** Absent until it has been read. */
  page?: MessagePage
  skipped?: number
  error?: string
  /** Present while there are earlier messages. */
  loadEarlier?: () => void
  /** Present while `page` stops short of the end. */
  later?: { load: () => void; skip: () => void }
}

/** Around a message, or over the messages that an earlier link showed. */
export type Start = { around: number } | { from: number; end: number }

/** Mirrors a conversation until the function that it returns is called. Without `start`, it begins at the end. */
export function followConversation(
  client: EngineClient,
  locator: Locator,
  start: Start | undefined,
  show: (followed: Followed) => void,
): () => void {
  let mirror: Mirror | undefined
  let skipped = 0
  let target = start
  let subscription: string | undefined
  /** A page that was asked for in an earlier era is of no use. */
  let era = 0
  let isPaging = false
  let isSeeking = false
  let isStopped = false

  const read = (range: { from: number } | { before: number }): Promise<MessagePage> =>
    client.call('transcripts.read', { locator, ...range })

  function publish(): void {
    if (!mirror || isSeeking || isStopped) return
    const page = mirror.apart ?? mirror.tail
    show({
      page,
      skipped,
      loadEarlier: page.from > 0 ? () => turnPage({ before: page.from }) : undefined,
      later: mirror.apart && { load: () => turnPage({ from: endOf(page) }), skip },
    })
  }

  async function add(reading: Promise<MessagePage>): Promise<void> {
    const asked = era
    isPaging = true
    const page = await reading.catch((error: unknown) => {
      if (asked === era) toast(`More messages could not be read. ${messageOf(error)}`, 'error')
    })
    if (asked !== era || !mirror) return
    // Publishing after a failure would have the list ask again at once.
    const isNews = isSeeking || Boolean(page?.messages.length)
    isPaging = isSeeking = false
    if (page?.messages.length) mirror = withPage(mirror, page)
    if (isNews) publish()
  }

  function turnPage(range: Parameters<typeof read>[0]): void {
    if (!isPaging) void add(read(range))
  }

  function startAt(tail: MessagePage): void {
    era++
    mirror = { tail }
    isPaging = isSeeking = false
  }

  function skip(): void {
    target = undefined
    if (mirror) startAt(mirror.tail)
    publish()
  }

  async function around(wanted: number): Promise<MessagePage> {
    const page = await read({ from: Math.max(0, wanted - LEAD) })
    return wanted < endOf(page) ? page : read({ from: wanted })
  }

  async function span(from: number, end: number): Promise<MessagePage> {
    const page = await read({ from })
    return page.messages.length > 0 && endOf(page) < end ? joined(page, await span(endOf(page), end)) : page
  }

  /** Reads what is wanted from before the tail, if anything is. */
  function seek(tailFrom: number): Promise<MessagePage> | undefined {
    if (!target) return undefined
    if ('around' in target)
      return Math.max(0, target.around - LEAD) < tailFrom ? around(target.around) : undefined
    return target.from < tailFrom ? span(target.from, Math.min(target.end, tailFrom)) : undefined
  }

  function take({ type, from, messages, ...change }: TranscriptChange): void {
    skipped = change.skipped
    if (type === 'appended' && mirror) mirror = { ...mirror, tail: joined(mirror.tail, { from, messages }) }
    else {
      startAt({ from, messages })
      const seeking = seek(from)
      isSeeking = seeking !== undefined
      if (seeking) void add(seeking)
    }
    publish()
  }

  const unsubscribe = client.on('transcripts.event', (news) => {
    if (news.subscription === subscription && news.event.type !== 'runtime_state') take(news.event)
  })
  const following = client.call('transcripts.follow', { locator }).then(
    (answer) => void (subscription = answer.subscription),
    (error: unknown) => (isStopped ? undefined : show({ error: messageOf(error) })),
  )
  return () => {
    isStopped = true
    era++
    unsubscribe()
    void following.then(() => subscription && client.notify('transcripts.unfollow', { subscription }))
  }
}
