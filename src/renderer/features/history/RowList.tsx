import { clsx } from 'clsx'
import { useEffect, useEffectEvent, useState } from 'react'
import type { KeyboardEvent, ReactElement, RefObject } from 'react'
import { shortPath } from '@/engine/selectors'
import { VirtualList } from '@/ui/VirtualList'
import { Facts } from './Facts'
import { Snippet } from './Snippet'
import { focusSearch } from './actions'
import { folderName, hitKey } from './rows'
import type { Row } from './rows'
import { openedAt, useHistory } from './store'

const HEIGHTS = { project: 34, conversation: 50, hit: 84, rest: 28, older: 36 }
const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
}
const keyOfRow = ({ key }: Row): string => key
const heightOf = ({ kind }: Row): number => HEIGHTS[kind]
const elementId = (key: string): string =>
  `history-${key.replace(/\W/g, (character) => `-${character.charCodeAt(0)}`)}`

function Older({ loadsInView, load }: { loadsInView: boolean; load: () => void }): ReactElement {
  const loadNow = useEffectEvent(load)
  useEffect(() => {
    if (loadsInView) loadNow()
  }, [loadsInView])
  return (
    <span className="text-xs text-soft">
      {loadsInView ? 'Reading older conversations…' : 'Look further back'}
    </span>
  )
}

interface Props {
  host: string
  label: string
  rows: Row[]
  list: RefObject<HTMLDivElement | null>
  onOlder: () => void
  /** The user wants to go on into the opened conversation. */
  onEnter: () => void
}

/** Conversations or search results. Moving to one opens it. */
export function RowList({ host, label, rows, list, onOlder, onEnter }: Props): ReactElement {
  const areHits = rows[0]?.kind === 'hit'
  const openedKey = useHistory(
    ({ opened }) => opened && hitKey({ ...opened, index: areHits ? opened.found?.index : undefined }),
  )
  // A row that opens nothing has the selection only until something else is opened.
  const [cursor, setCursor] = useState<{ key: string; place: number; openedKey?: string }>()
  const options = rows.filter(({ kind }) => kind !== 'project')
  const isOnCursor = cursor !== undefined && cursor.openedKey === openedKey
  const place = options.findIndex(({ key }) => key === (isOnCursor ? cursor.key : openedKey))
  const selected = options[place]

  function select(row: Row): void {
    setCursor(
      row.kind === 'rest' || row.kind === 'older'
        ? { key: row.key, place: options.indexOf(row), openedKey }
        : undefined,
    )
    if (row.kind === 'hit') useHistory.setState({ opened: openedAt(host, row.hit) })
    if (row.kind === 'conversation')
      useHistory.setState({ opened: { host, locator: row.transcript.locator } })
  }

  function choose(row: Row): void {
    select(row)
    if (row.kind === 'rest') useHistory.setState({ project: row.project })
    if (row.kind === 'older') onOlder()
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = STEPS[event.key]
    if (step) {
      // The row that loads older ones gives way to them.
      const from = place < 0 && isOnCursor ? cursor.place - 1 : place
      const next = options[Math.max(0, Math.min(options.length - 1, from + step))]
      if (next) select(next)
    } else if (event.key === '/') focusSearch()
    else if (event.key !== 'Enter') return
    else if (selected?.kind === 'conversation' || selected?.kind === 'hit') onEnter()
    else if (selected ?? options[0]) choose(selected ?? (options[0] as Row))
    event.preventDefault()
  }

  function content(row: Exclude<Row, { kind: 'project' }>): ReactElement {
    if (row.kind === 'older') return <Older loadsInView={row.loadsInView} load={onOlder} />
    if (row.kind === 'rest')
      return <span className="truncate text-xs text-soft">Show all in {folderName(row.project)}</span>
    const transcript = row.kind === 'hit' ? row.hit : row.transcript
    return (
      <>
        <span className="truncate">{transcript.title}</span>
        {row.kind === 'hit' && <Snippet {...row.hit} className="line-clamp-2" />}
        <Facts
          host={host}
          transcript={transcript}
          place={row.kind === 'hit' ? folderName(transcript.project) : undefined}
        />
      </>
    )
  }

  return (
    <VirtualList
      items={rows}
      keyOf={keyOfRow}
      heightOf={heightOf}
      reveal={selected?.key}
      keepsPlace
      className="group/list px-2 pb-2"
      scrollerRef={list}
      attributes={{
        role: 'listbox',
        'aria-label': label,
        'aria-activedescendant': selected && elementId(selected.key),
        tabIndex: 0,
        onKeyDown,
      }}
    >
      {(row) =>
        row.kind === 'project' ? (
          <p aria-hidden data-project className="flex gap-2 px-2 pb-1 text-xs whitespace-nowrap">
            <span className="max-w-2/3 shrink-0 truncate font-medium text-soft">
              {folderName(row.project)}
            </span>
            <span className="truncate text-faint">{shortPath(row.project, host)}</span>
          </p>
        ) : (
          <div
            id={elementId(row.key)}
            role="option"
            aria-selected={row === selected}
            aria-description={row.kind === 'conversation' ? folderName(row.transcript.project) : undefined}
            className={clsx(
              'flex h-full flex-col justify-center gap-0.5 rounded-md px-2',
              row === selected
                ? 'bg-selected -outline-offset-1 outline-accent group-focus-visible/list:outline'
                : 'hover:bg-hover',
            )}
            onClick={() => choose(row)}
          >
            {content(row)}
          </div>
        )
      }
    </VirtualList>
  )
}
