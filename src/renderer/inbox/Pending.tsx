import { clsx } from 'clsx'
import { ArrowUpRight } from 'lucide-react'
import { useEffect, useRef, useState } from 'react'
import type { KeyboardEvent, ReactElement } from 'react'
import type { AgentRequest } from '@shared/requests'
import { oneLine } from '@shared/text'
import { useRequests } from '../engine/requests'
import { isAllConnected, shortPath } from '../engine/selectors'
import { useEngine } from '../engine/store'
import type { Held } from '../engine/store'
import { HostLabel } from '../hosts/HostLabel'
import { Elapsed } from '../state/Elapsed'
import { Button } from '../ui/Button'
import { Empty } from '../ui/Empty'
import { VirtualList } from '../ui/VirtualList'
import { useOverlays } from '../ui/overlays'
import { isTextField } from '../ui/selection'
import { showSession } from '../workspace/actions'
import { RequestCard } from './RequestCard'
import { selectRequest, useInbox } from './store'
import { useAsker } from './use-asker'

const STEPS: Record<string, number> = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }
const idOf = ({ id }: AgentRequest): string => id
const rowHeight = (): number => 50

function openPane({ sessionId }: AgentRequest): void {
  const session = useEngine.getState().sessions[sessionId]
  if (session) showSession(session)
}

function Row({ request, isSelected }: { request: Held<AgentRequest>; isSelected: boolean }): ReactElement {
  const { place, agent } = useAsker(request.sessionId)
  return (
    <button
      type="button"
      data-request={request.kind}
      aria-current={isSelected}
      className={clsx(
        'grid h-12 w-full grid-cols-[1fr_auto] content-center gap-x-2 gap-y-px rounded-md px-2.5 text-left',
        isSelected ? 'bg-selected' : 'hover:bg-hover',
      )}
      // The request keeps the keyboard.
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => selectRequest(request.id)}
    >
      <span className="flex min-w-0 items-center gap-1.5">
        <span className="truncate">
          {place} <span className="text-xs text-faint">{agent}</span>
        </span>
        <HostLabel host={request.host} />
      </span>
      <span className="text-xs text-faint">
        <Elapsed since={request.createdAt} />
      </span>
      <span className={clsx('col-span-2 truncate text-xs text-soft', request.command && 'font-mono')}>
        {oneLine(request.command ?? request.title, 100)}
      </span>
    </button>
  )
}

function Heading({ request }: { request: Held<AgentRequest> }): ReactElement {
  const { place, agent } = useAsker(request.sessionId)
  const folder = useEngine((state) => state.sessions[request.sessionId]?.cwd ?? '')
  return (
    <div className="flex h-11 shrink-0 items-center gap-2 border-b pr-2 pl-4">
      <span className="truncate font-medium">{place}</span>
      <HostLabel host={request.host} />
      <span className="min-w-0 flex-1 truncate text-xs text-faint">
        {agent} in {shortPath(folder, request.host)}
      </span>
      <Button look="quiet" onClick={() => openPane(request)}>
        Open pane
        <ArrowUpRight />
      </Button>
    </div>
  )
}

export function Pending(): ReactElement {
  const listed = useRequests((state) => state.requests)
  // The engine's new list comes a moment after it has taken an answer.
  const [answeredId, setAnsweredId] = useState<string>()
  const requests = listed.filter(({ id }) => id !== answeredId)
  const selectedId = useInbox((state) => state.selectedId)
  const index = requests.findIndex(({ id }) => id === selectedId)
  const selected = requests[index]
  const hasDialog = useOverlays((state) => state.dialog !== undefined)
  const isAllKnown = useEngine(isAllConnected)
  const root = useRef<HTMLDivElement>(null)

  // Only the user moves the selection off a request: one that goes by itself leaves a gap, which takes no answer.
  const oldestId = requests[0]?.id
  useEffect(() => {
    if (!selectedId || !oldestId) selectRequest(oldestId)
  }, [selectedId, oldestId])

  const hasSelected = selected !== undefined
  useEffect(() => {
    if (!hasSelected && !hasDialog) root.current?.focus()
  }, [hasSelected, hasDialog])

  function goOnFrom({ id }: AgentRequest): void {
    setAnsweredId(id)
    if (useInbox.getState().selectedId !== id) return
    const open = new Set(useRequests.getState().requests.map(idOf))
    selectRequest(requests.slice(index + 1).find((later) => open.has(later.id))?.id)
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key, target, repeat, ctrlKey, metaKey, altKey } = event
    if (ctrlKey || metaKey || altKey || isTextField(target)) return
    const step = STEPS[key]
    const isPlainEnter = key === 'Enter' && !(target instanceof HTMLButtonElement)
    if (step) selectRequest((selected ? (requests[index + step] ?? selected) : requests[0])?.id)
    else if (isPlainEnter && !selected) selectRequest(oldestId)
    else if (selected && !repeat && (key === 'o' || (isPlainEnter && selected.kind === 'attention')))
      openPane(selected)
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
      {requests.length === 0 ? (
        <Empty
          title={isAllKnown ? 'Nothing is waiting for you' : 'Nothing is known to be waiting'}
          text="Approvals and questions from every task arrive here."
        />
      ) : (
        <>
          <div
            className={clsx(
              'flex w-[min(20rem,36%)] shrink-0 flex-col border-r phone:h-35 phone:w-full phone:border-r-0 phone:border-b',
              requests.length === 1 && 'phone:hidden',
            )}
          >
            <VirtualList
              items={requests}
              keyOf={idOf}
              heightOf={rowHeight}
              reveal={selectedId}
              className="p-1.5"
            >
              {(request) => <Row request={request} isSelected={request === selected} />}
            </VirtualList>
          </div>
          <div className="@container-size flex min-h-0 min-w-0 flex-1 flex-col">
            {selected ? (
              <>
                <Heading request={selected} />
                <RequestCard
                  key={selected.id}
                  request={selected}
                  // The answers lie at the bottom, under the thumb.
                  className="phone:flex-1 phone:justify-between"
                  takesFocus={!hasDialog}
                  onAnswered={() => goOnFrom(selected)}
                >
                  {selected.kind === 'attention' && (
                    <p className="text-soft">
                      This can be answered only in the agent’s pane.{' '}
                      <span className="phone:hidden">Enter goes there.</span>
                    </p>
                  )}
                </RequestCard>
              </>
            ) : (
              selectedId && (
                <Empty
                  title={`That request is no longer ${isAllKnown ? 'open' : 'listed'}`}
                  text={`It was answered elsewhere, or withdrawn${isAllKnown ? '' : ', or its machine is not connected'}.`}
                >
                  <Button onClick={() => selectRequest(oldestId)}>Go to the oldest</Button>
                </Empty>
              )
            )}
            <p className="mt-auto shrink-0 truncate border-t px-4 py-2 text-xs text-faint phone:hidden">
              ↑ ↓ move · {selected?.kind !== 'attention' && '1–9 choose · Y allows · N denies · '}O opens the
              pane
            </p>
          </div>
        </>
      )}
    </div>
  )
}
