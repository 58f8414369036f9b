import { useEffect, useEffectEvent, useMemo, useState } from 'react'
import type { ReactElement } from 'react'
import { plural } from '@shared/text'
import { useClients } from '@/engine/connection'
import { useSetting } from '@/engine/selectors'
import { ItemList } from '@/features/agents/chat/items/ItemList'
import { Empty } from '@/ui/Empty'
import { foldMessages } from './fold-messages'
import { followConversation } from './follow'
import type { Followed, Start } from './follow'
import { endOf } from './mirror'
import type { Opened } from './store'
import { useRuntimeState } from './watch'

const NOTHING = { messages: [], from: 0 }

/** A conversation as its agent writes it, over whichever connection is live. Key it by what it is given. */
export function Mirrored({ opened }: { opened: Opened }): ReactElement {
  const [{ host, locator, found }] = useState(opened)
  const client = useClients((clients) => clients[host])
  const fontSize = useSetting('fontSize') + 1
  const [{ page, skipped = 0, error, loadEarlier, later }, setFollowed] = useState<Followed>({})
  const [endRequest, setEndRequest] = useState(0)
  // A new link reads again what is shown, so that the reader keeps their place.
  const start = useEffectEvent((): Start | undefined =>
    page ? { from: page.from, end: later ? endOf(page) : Infinity } : found && { around: found.index },
  )
  useEffect(() => client && followConversation(client, locator, start(), setFollowed), [client, locator])

  const state = useRuntimeState(host, locator)
  const isAtWork = !later && (state === 'busy' || state === 'waiting')
  const { items, itemIds } = useMemo(() => foldMessages(page ?? NOTHING, isAtWork), [page, isAtWork])
  const waitingIds = useMemo(
    () =>
      items.flatMap((item) =>
        state === 'waiting' && item.kind === 'tool' && item.status === 'running' ? item.id : [],
      ),
    [items, state],
  )
  const foundId = found && endRequest === 0 && page && itemIds[found.index - page.from]

  function skip(): void {
    later?.skip()
    setEndRequest((count) => count + 1)
  }

  if (error) return <Empty title="The conversation could not be read" text={error} />
  if (!page) return <p className="m-auto text-faint">Reading…</p>
  return (
    <>
      <div
        className="@container flex min-h-0 flex-1 flex-col **:data-found:bg-accent/6 **:data-found:shadow-[inset_2px_0_var(--color-accent)]"
        style={{ fontSize }}
      >
        {items.length === 0 ? (
          <Empty title="No messages" text="Nothing has been said in this conversation yet." />
        ) : (
          <ItemList
            items={items}
            onNearStart={loadEarlier}
            later={later && { load: later.load, skip }}
            found={foundId ? { id: foundId, query: found.words.join('\n') } : undefined}
            endRequest={endRequest}
            waitingIds={waitingIds}
          />
        )}
      </div>
      {skipped > 0 && (
        <p className="shrink-0 border-t px-4 py-1.5 text-xs text-warn">
          Skipped {plural(skipped, 'record')} that Muster could not read: damaged, or of a kind it does not
          know.
        </p>
      )}
    </>
  )
}
