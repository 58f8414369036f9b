import { clsx } from 'clsx'
import { useEffect, useMemo, useRef, useState } from 'react'
import type { KeyboardEvent, ReactElement } from 'react'
import { useRequests } from '@/engine/requests'
import { isAllConnected } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import { RequestCard } from '@/features/agents/requests/RequestCard'
import { Button } from '@/ui/Button'
import { Empty } from '@/ui/Empty'
import { VirtualList } from '@/ui/VirtualList'
import { useOverlays } from '@/ui/overlays'
import { isTextField } from '@/ui/selection'
import { focusUnasked } from '@/ui/unasked-focus'
import { EntryHeading, EntryRow, openEntry } from './EntryParts'
import { NeedCard } from './NeedCard'
import { entriesOf } from './entries'
import type { Entry } from './entries'
import { selectEntry, useNeedsYou } from './store'

const STEPS: Record<string, number> = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }
const idOf = ({ id }: Entry): string => id
const rowHeight = (): number => 50

function hintsFor(entry: Entry | undefined): string {
  if (!entry) return '↑ ↓ move'
  if (!entry.request) return '↑ ↓ move · 1–9 choose · O opens it'
  return `↑ ↓ move · ${entry.request.kind === 'attention' ? '' : '1–9 choose · Y allows · N denies · '}O opens the pane`
}

export function Pending(): ReactElement {
  const engine = useEngine()
  const requests = useRequests((state) => state.requests)
  // The engine's new list comes a moment after it has taken an answer.
  const [answeredId, setAnsweredId] = useState<string>()
  const entries = useMemo(
    () => entriesOf(engine, requests).filter(({ id }) => id !== answeredId),
    [engine, requests, answeredId],
  )
  const selectedId = useNeedsYou((state) => state.selectedId)
  const index = entries.findIndex(({ id }) => id === selectedId)
  const selected = entries[index]
  const hasDialog = useOverlays((state) => state.dialog !== undefined)
  const isAllKnown = isAllConnected(engine)
  const root = useRef<HTMLDivElement>(null)
  /** The entry that the user has acted on, and those that came after it then. */
  const handled = useRef<{ id: string; later: string[] }>(undefined)

  // Only the user moves the selection off an entry: one that goes by itself leaves a gap, which takes no answer.
  const oldestId = entries[0]?.id
  const hasSelected = selected !== undefined
  useEffect(() => {
    if (!selectedId || !oldestId) return selectEntry(oldestId)
    if (hasSelected || handled.current?.id !== selectedId) return
    const { later } = handled.current
    handled.current = undefined
    selectEntry(entries.find(({ id }) => later.includes(id))?.id)
  }, [selectedId, oldestId, hasSelected, entries])

  useEffect(() => {
    if (hasSelected || hasDialog) return undefined
    return focusUnasked(() => root.current?.focus())
  }, [hasSelected, hasDialog])

  function goOnFrom({ id, request }: Entry): void {
    handled.current = { id, later: entries.slice(index + 1).map(idOf) }
    if (request) setAnsweredId(id)
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key, target, repeat, ctrlKey, metaKey, altKey } = event
    if (ctrlKey || metaKey || altKey || isTextField(target)) return
    const step = STEPS[key]
    const isPlainEnter = key === 'Enter' && !(target instanceof HTMLButtonElement)
    if (step) selectEntry((selected ? (entries[index + step] ?? selected) : entries[0])?.id)
    else if (isPlainEnter && !selected) selectEntry(oldestId)
    else if (selected && !repeat && (key === 'o' || (isPlainEnter && selected.request?.kind === 'attention')))
      openEntry(selected)
    else return
    event.preventDefault()
  }

  return (
    <div
      ref={root}
      tabIndex={-1}
      className="flex min-h-0 flex-1 outline-none phone:flex-col"
      onKeyDown={onKeyDown}
    >
      {entries.length === 0 ? (
        <Empty
          title={isAllKnown ? 'Nothing needs you' : 'Nothing is known to need you'}
          text="Approvals, questions and work that has failed or been cut off arrive here, from every task."
        />
      ) : (
        <>
          <div
            className={clsx(
              'flex w-[min(20rem,36%)] shrink-0 flex-col border-r phone:h-35 phone:w-full phone:border-r-0 phone:border-b',
              entries.length === 1 && 'phone:hidden',
            )}
          >
            <VirtualList
              items={entries}
              keyOf={idOf}
              heightOf={rowHeight}
              reveal={selectedId}
              className="p-1.5"
            >
              {(entry) => <EntryRow entry={entry} isSelected={entry === selected} />}
            </VirtualList>
          </div>
          <div className="@container-size flex min-h-0 min-w-0 flex-1 flex-col">
            {selected && <EntryHeading entry={selected} />}
            {selected?.request && (
              <RequestCard
                key={selected.id}
                request={selected.request}
                // The answers lie at the bottom, under the thumb.
                className="phone:flex-1 phone:justify-between"
                takesFocus={!hasDialog}
                onAnswered={() => goOnFrom(selected)}
              >
                {selected.request.kind === 'attention' && (
                  <p className="text-soft">
                    This can be answered only in the agent’s pane.{' '}
                    <span className="phone:hidden">Enter goes there.</span>
                  </p>
                )}
              </RequestCard>
            )}
            {selected && !selected.request && (
              <NeedCard
                key={`${selected.id} ${selected.need}`}
                entry={selected}
                takesFocus={!hasDialog}
                onChosen={() => goOnFrom(selected)}
              />
            )}
            {!selected && selectedId && (
              <Empty
                title={isAllKnown ? 'That no longer needs you' : 'That is no longer listed'}
                text={`It was settled elsewhere, or withdrawn${isAllKnown ? '' : ', or its machine is not connected'}.`}
              >
                <Button onClick={() => selectEntry(oldestId)}>Go to the first</Button>
              </Empty>
            )}
            <p className="mt-auto shrink-0 truncate border-t px-4 py-2 text-xs text-faint phone:hidden">
              {hintsFor(selected)}
            </p>
          </div>
        </>
      )}
    </div>
  )
}
