import { LayoutGrid, ListFilter, Sunrise, Workflow } from 'lucide-react'
import { useEffect, useMemo, useRef, useState } from 'react'
import type { KeyboardEvent, ReactElement } from 'react'
import { backlogOf, slotsInUse } from '@/engine/backlog'
import { isAllConnected } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import { deleteTask } from '@/features/tasks/actions'
import { Slot } from '@/shell/Slot'
import { TitleBar } from '@/shell/TitleBar'
import { runCommand } from '@/shell/commands/run'
import { showWorkspace } from '@/shell/navigation'
import { useWorkspace } from '@/shell/store'
import { Button, IconButton } from '@/ui/Button'
import { isMac } from '@/ui/desktop'
import { attempt, useOverlays } from '@/ui/overlays'
import { ContinueAllButton } from '../needs-you/ContinueAllButton'
import { takeNextAction } from '../next-action'
import { cardElementId } from './Card'
import { Column } from './Column'
import { boardColumns, boardLanes, moveSelection } from './columns'
import { gridOf, toggleInGrid } from './grid-store'
import { moveByKey } from './reorder'

declare module '@/shell/feature' {
  interface Slots {
    /** At the head of the board's backlog. */
    backlogTools: object
  }
}

/** An empty lane leaves its room to the others. */
const widthOf = (ids: string[]): string => (ids.length > 0 ? 'minmax(11rem, 3fr)' : 'minmax(8.5rem, 2fr)')

export function Board(): ReactElement {
  const [query, setQuery] = useState('')
  const engine = useEngine()
  const columns = useMemo(() => boardColumns(engine, query), [engine, query])
  const hasBacklog = backlogOf(engine).waiting > 0
  const lanes = useMemo(() => boardLanes(columns, hasBacklog), [columns, hasBacklog])
  const laneIds = lanes.map((lane) => lane.flatMap(({ ids }) => ids))
  const isAllKnown = isAllConnected(engine)
  const selected = useWorkspace(({ selectedCard }) => columns.flat().find((id) => id === selectedCard))
  const waiting = [engine.tasks[selected ?? '']].find((task) => task?.stage === 'backlog')
  const inGrid = useWorkspace((state) => gridOf(state).length)
  const hasDialog = useOverlays((state) => state.dialog !== undefined)
  const cards = useRef<HTMLDivElement>(null)
  const filter = useRef<HTMLInputElement>(null)
  const select = (selectedCard: string | undefined): void => useWorkspace.setState({ selectedCard })

  useEffect(() => {
    if (!hasDialog) cards.current?.focus()
  }, [hasDialog])

  // Commands act on the selected card, so one that is filtered away is no longer that.
  useEffect(() => {
    if (!selected) select(undefined)
  }, [selected])

  useEffect(() => {
    if (selected)
      document
        .getElementById(cardElementId(selected))
        ?.scrollIntoView({ block: 'nearest', inline: 'nearest' })
  }, [selected])

  function onCardKey(event: KeyboardEvent): void {
    const { key, repeat, ctrlKey, metaKey, altKey } = event
    const isPlain = !repeat && !ctrlKey && !metaKey && !altKey
    // A card's menu sends its keys through here as well.
    if (!cards.current?.contains(event.target as Node)) return
    const isMove = /^(Arrow|Home$|End$)/.test(key)
    if (isMove && altKey && waiting) attempt(() => moveByKey(waiting, laneIds[0] ?? [], key))
    else if (isMove) select(moveSelection(laneIds, selected, key))
    else if ((key === 'Delete' || key === 'Backspace') && !repeat && waiting) deleteTask(waiting)
    else if (key === 'Enter' && selected) showWorkspace(selected)
    else if (key === ' ' && selected) toggleInGrid(selected)
    else if (key === 'a' && isPlain && selected) attempt(() => takeNextAction(engine.tasks[selected]))
    else if (key === '/') filter.current?.select()
    else return
    event.preventDefault()
  }

  function onFilterKey({ key }: KeyboardEvent): void {
    if (key === 'Escape') setQuery('')
    if (key === 'Enter' || key === 'ArrowDown') select(columns.flat()[0])
    if (['Escape', 'Enter', 'ArrowDown'].includes(key)) cards.current?.focus()
  }

  return (
    <>
      <TitleBar>
        <h1 className="mr-auto font-semibold">Board</h1>
        <ContinueAllButton />
        <label className="field flex h-7 w-56 shrink items-center gap-2 text-faint focus-within:border-accent">
          <ListFilter />
          <input
            ref={filter}
            aria-label="Filter tasks"
            placeholder="Filter"
            className="min-w-0 flex-1 text-ink outline-none"
            value={query}
            onChange={({ target }) => setQuery(target.value)}
            onKeyDown={onFilterKey}
          />
          {!query && <kbd className="font-sans text-xs">/</kbd>}
        </label>
        <IconButton label="While you were away" command="go.report" onClick={() => runCommand('go.report')}>
          <Sunrise />
        </IconButton>
        <Button onClick={() => runCommand('go.graph')}>
          <Workflow />
          Graph
        </Button>
        <Button onClick={() => runCommand('go.grid')}>
          <LayoutGrid />
          Grid{inGrid > 0 && ` (${inGrid})`}
        </Button>
      </TitleBar>
      <div
        className="grid min-h-0 flex-1 grid-rows-1 gap-x-1.5 overflow-x-auto p-2"
        style={{ gridTemplateColumns: laneIds.map(widthOf).join(' ') }}
      >
        <div
          ref={cards}
          // A list box must have an option.
          role={columns.some((ids) => ids.length > 0) ? 'listbox' : 'group'}
          aria-label="Tasks by stage"
          aria-activedescendant={selected && cardElementId(selected)}
          tabIndex={0}
          className="col-span-full row-1 grid grid-cols-subgrid grid-rows-1 outline-none"
          onKeyDown={onCardKey}
        >
          {lanes.map((lane) => (
            <div key={lane[0]?.stage} className="flex min-h-0 flex-col gap-1.5">
              {lane.map((column) => (
                <Column
                  key={column.stage}
                  {...column}
                  selected={selected}
                  whenEmpty={
                    query ? 'Nothing matches.' : isAllKnown ? column.whenEmpty : 'None that Muster can see.'
                  }
                  note={hasBacklog && column.stage === 'working' ? slotsInUse(engine) : undefined}
                />
              ))}
            </div>
          ))}
        </div>
        {/* Laid over the column's head, since a list box may hold no button. */}
        {hasBacklog && (
          <div className="z-10 col-1 row-1 flex self-start justify-self-end p-1.75">
            <Slot name="backlogTools" />
          </div>
        )}
      </div>
      <p className="truncate px-4 pb-2 text-xs text-faint">
        Arrow keys move · Enter opens · A takes the card’s action ·{' '}
        {waiting ? `${isMac ? '⌥' : 'Alt+'}↑ and ↓ reorder · Delete removes` : 'Space adds to the grid'}
      </p>
    </>
  )
}
