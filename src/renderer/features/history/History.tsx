import { clsx } from 'clsx'
import { useEffect, useEffectEvent, useMemo, useRef } from 'react'
import type { KeyboardEvent, ReactElement } from 'react'
import { plural } from '@shared/text'
import { machineName } from '@/engine/host-names'
import { useSetting } from '@/engine/selectors'
import { Button } from '@/ui/Button'
import { Empty } from '@/ui/Empty'
import { useOverlays } from '@/ui/overlays'
import { focusUnasked } from '@/ui/unasked-focus'
import { Filters } from './Filters'
import { HistoryBar } from './HistoryBar'
import { IndexProgress } from './IndexProgress'
import { IndexingOff } from './IndexingOff'
import { Reader } from './Reader'
import { RowList } from './RowList'
import { hitRows, listingRows } from './rows'
import { openedAt, useHistory } from './store'
import { useListing } from './use-listing'
import { useSearch } from './use-search'

const MOST_HITS = 100

function Problems({ problems }: { problems: string[] }): ReactElement | null {
  if (problems.length === 0) return null
  return (
    <details className="shrink-0 border-t px-3 py-1.5 text-xs">
      <summary className="text-warn">{plural(problems.length, 'problem')} while reading</summary>
      <ul tabIndex={0} className="max-h-32 overflow-y-auto wrap-anywhere text-soft select-text">
        {problems.map((problem) => (
          <li key={problem} className="py-0.5">
            {problem}
          </li>
        ))}
      </ul>
    </details>
  )
}

export function History(): ReactElement {
  const { host, query, project, provider, opened } = useHistory()
  const isSearching = query.trim() !== ''
  const isFiltered = project !== undefined || provider !== undefined
  const isIndexing = useSetting('indexing', host)
  const listing = useListing(host, project, provider)
  const found = useSearch(host, query, MOST_HITS, {
    workspace: project,
    providers: provider ? [provider] : undefined,
  })
  const { value, error } = isSearching ? found : listing

  const rows = useMemo(() => {
    if (isSearching) return hitRows(found.value?.hits ?? [])
    return listing.value ? listingRows(listing.value) : []
  }, [isSearching, found.value, listing.value])

  const list = useRef<HTMLDivElement>(null)
  const reader = useRef<HTMLElement>(null)
  const hasDialog = useOverlays((state) => state.dialog !== undefined)
  const hasRows = rows.length > 0
  // The list takes the keyboard when it appears, unless the user has put it somewhere in this view.
  useEffect(() => {
    if (hasDialog || !hasRows || document.activeElement?.closest('main, [role=dialog]')) return undefined
    return focusUnasked(() => list.current?.focus())
  }, [hasDialog, hasRows])

  // Enter can come before the answer, and then takes effect when it does.
  const enteredQuery = useRef<string>(undefined)
  function leaveSearch(opensFirst: boolean): void {
    enteredQuery.current = opensFirst && !value ? query : undefined
    if (opensFirst && rows[0]?.kind === 'hit') useHistory.setState({ opened: openedAt(host, rows[0].hit) })
    // Clearing the search brings another list.
    requestAnimationFrame(() => list.current?.focus())
  }
  const onAnswer = useEffectEvent(() => {
    if (enteredQuery.current === query) leaveSearch(true)
    enteredQuery.current = undefined
  })
  useEffect(() => {
    if (found.value) onAnswer()
  }, [found.value])

  function onReaderKey({ key }: KeyboardEvent): void {
    if (key === 'Escape') list.current?.focus()
  }

  function withoutRows(): ReactElement {
    if (isSearching && !isIndexing) return <IndexingOff host={host} />
    if (error)
      return (
        <Empty title={isSearching ? 'The search failed' : 'History could not be read'} text={error}>
          {!isSearching && <Button onClick={listing.retry}>Try again</Button>}
        </Empty>
      )
    if (!value) return <p className="m-auto text-faint">{isSearching ? 'Searching…' : 'Reading…'}</p>
    if (!isSearching && !isFiltered)
      return (
        <Empty
          title="No conversations yet"
          text={`What your agents store on ${machineName(host)} appears here, whether or not Muster started them.`}
        />
      )
    return (
      <Empty
        title={found.value?.indexing ? 'Nothing matches so far' : 'Nothing matches'}
        text={isSearching ? 'A message has to hold all the words.' : 'No conversation passes these filters.'}
      >
        {isFiltered && (
          <Button onClick={() => useHistory.setState({ project: undefined, provider: undefined })}>
            Clear filters
          </Button>
        )}
      </Empty>
    )
  }

  return (
    <>
      <HistoryBar page="history" />
      <div className="flex min-h-0 flex-1">
        <div
          className={clsx(
            'flex w-[clamp(15rem,38%,26rem)] shrink-0 flex-col border-r phone:w-full phone:border-r-0',
            opened && 'phone:hidden',
          )}
        >
          <Filters
            key={host}
            host={host}
            listed={listing.value?.transcripts ?? []}
            onLeaveSearch={leaveSearch}
          />
          {hasRows ? (
            <RowList
              key={JSON.stringify([host, query.trim(), project, provider])}
              host={host}
              label={isSearching ? 'Search results' : 'Conversations'}
              rows={rows}
              list={list}
              onOlder={listing.loadOlder}
              onEnter={() => reader.current?.querySelector<HTMLElement>('[role=region]')?.focus()}
            />
          ) : (
            withoutRows()
          )}
          {found.value?.hits.length === MOST_HITS && (
            <p className="shrink-0 border-t px-3 py-1.5 text-xs text-faint">
              The search stopped at {MOST_HITS} matches. Add a word to narrow it.
            </p>
          )}
          <Problems
            problems={[
              ...new Set([...(listing.value?.problems ?? []), ...(error && hasRows ? [error] : [])]),
            ]}
          />
          <IndexProgress host={host} />
        </div>
        <section
          ref={reader}
          className={clsx('flex min-w-0 flex-1 flex-col', !opened && 'phone:hidden')}
          onKeyDown={onReaderKey}
        >
          {opened ? (
            <Reader opened={opened} />
          ) : (
            hasRows && (
              <Empty title="Choose a conversation" text="Arrow keys move · Enter reads · / searches" />
            )
          )}
        </section>
      </div>
    </>
  )
}
