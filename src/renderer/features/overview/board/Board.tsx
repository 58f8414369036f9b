import { clsx } from 'clsx'
import { LayoutGrid, ListFilter } from 'lucide-react'
import { useEffect, useMemo, useRef, useState } from 'react'
import type { KeyboardEvent, ReactElement } from 'react'
import { isAllConnected } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import { STAGE_LABELS } from '@/engine/task-look'
import { TitleBar } from '@/shell/TitleBar'
import { runCommand } from '@/shell/commands/run'
import { showWorkspace } from '@/shell/navigation'
import { useWorkspace } from '@/shell/store'
import { Button } from '@/ui/Button'
import { StateIcon } from '@/ui/StateIcon'
import { VirtualList } from '@/ui/VirtualList'
import { attempt, useOverlays } from '@/ui/overlays'
import { ContinueAllButton } from '../needs-you/ContinueAllButton'
import { takeNextAction } from '../next-action'
import { CARD_HEIGHT, Card, cardElementId } from './Card'
import { COLUMNS, boardColumns, moveSelection } from './columns'
import { gridOf, toggleInGrid } from './grid-store'

const itself = (id: string): string => id
const rowHeight = (): number => CARD_HEIGHT + 8

export function Board(): ReactElement {
  const [query, setQuery] = useState('')
  const engine = useEngine()
  const columns = useMemo(() => boardColumns(engine, query), [engine, query])
  const isAllKnown = isAllConnected(engine)
  const selected = useWorkspace(({ selectedCard }) => columns.flat().find((id) => id === selectedCard))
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
    if (/^(Arrow|Home$|End$)/.test(key)) select(moveSelection(columns, selected, key))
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
        <Button onClick={() => runCommand('go.grid')}>
          <LayoutGrid />
          Grid{inGrid > 0 && ` (${inGrid})`}
        </Button>
      </TitleBar>
      <div
        ref={cards}
        // A list box must have an option.
        role={columns.some((ids) => ids.length > 0) ? 'listbox' : 'group'}
        aria-label="Tasks by stage"
        aria-activedescendant={selected && cardElementId(selected)}
        tabIndex={0}
        className="flex min-h-0 flex-1 gap-1.5 overflow-x-auto p-2 outline-none"
        onKeyDown={onCardKey}
      >
        {COLUMNS.map(({ stage, whenEmpty }, column) => {
          const { look, word: title } = STAGE_LABELS[stage]
          const ids = columns[column] ?? []
          if (ids.length === 0 && !whenEmpty) return null
          return (
            <div
              key={title}
              role="group"
              aria-label={title}
              // An empty column leaves its room to the others.
              className={clsx(
                'flex min-h-0 basis-0 flex-col rounded-lg bg-panel pb-1.5',
                ids.length > 0 ? 'min-w-44 grow-2' : 'min-w-34 grow',
              )}
            >
              <p className="flex shrink-0 items-center gap-2 px-3 pt-2.5 pb-0.5 font-medium whitespace-nowrap">
                <StateIcon look={look} />
                {title}
                <span className="font-normal text-faint tabular-nums">{ids.length}</span>
              </p>
              {ids.length === 0 && (
                <p className="px-3 pt-3 text-xs text-faint">
                  {query ? 'Nothing matches.' : isAllKnown ? whenEmpty : 'None that Muster can see.'}
                </p>
              )}
              <VirtualList
                items={ids}
                keyOf={itself}
                heightOf={rowHeight}
                reveal={selected}
                className="px-1.5"
              >
                {(id) => <Card id={id} isSelected={id === selected} />}
              </VirtualList>
            </div>
          )
        })}
      </div>
      <p className="px-4 pb-2 text-xs text-faint">
        Arrow keys move · Enter opens · A takes the card’s action · Space adds to the grid
      </p>
    </>
  )
}
