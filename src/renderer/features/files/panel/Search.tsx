import { clsx } from 'clsx'
import { useId, useMemo, useRef, useState } from 'react'
import type { ReactElement } from 'react'
import type { Result } from '@shared/contract'
import type { FileMatch } from '@shared/file-contract'
import { LIMITS } from '@shared/limits'
import type { Task } from '@shared/model'
import { plural } from '@shared/text'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { Loading } from '@/ui/Loading'
import { Revealed } from '@/ui/Revealed'
import { VirtualList } from '@/ui/VirtualList'
import { onKeys } from '@/ui/keys'
import { useIsPhone } from '@/ui/phone'
import { useRefreshed } from '@/ui/use-refreshed'
import { FileIcon } from '../FileIcon'
import { Marked } from '../Marked'
import { SearchOptions } from '../SearchOptions'
import type { Wanted } from '../SearchOptions'
import { glanceAtFile, openFileAt } from '../open'
import { folderOf, nameOf } from '../paths'
import { useWanted } from './show'
import { useRequestedFocus } from './use-requested-focus'

const TYPING_PAUSE_MS = 120
const CHARACTERS_BEFORE_MATCH = 14

/** A file's heading has no line. */
type Row = FileMatch | { path: string; line?: undefined; count: number }

const keyOf = ({ path, line = 0 }: Row): string => `${line}:${path}`

/** The match is brought into the narrow view. Git's expressions are not the page's, so only plain text is marked. */
function MatchText({
  text,
  wanted: { query, matchCase, regex },
}: {
  text: string
  wanted: Wanted
}): ReactElement {
  const fold = (own: string): string => (matchCase ? own : own.toLowerCase())
  const line = text.trimStart().replaceAll('\t', ' ')
  const at = regex ? -1 : fold(line).indexOf(fold(query))
  const cut = at > CHARACTERS_BEFORE_MATCH * 1.5 ? at - CHARACTERS_BEFORE_MATCH : 0
  return (
    <span className="truncate">
      {cut > 0 && '…'}
      <Marked
        text={line.slice(cut, cut + 120)}
        isMarked={(index) => at >= 0 && index + cut >= at && index + cut < at + query.length}
        className="rounded-xs bg-accent/20 text-ink"
      />
    </span>
  )
}

function summaryOf({ matches, isCut }: Result<'files.search'>): string {
  const found = `${plural(matches.length, 'line')} in ${plural(new Set(matches.map(({ path }) => path)).size, 'file')}`
  if (isCut) return `Stopped after ${found}. Narrow the search to see the rest.`
  return matches.length > 0 ? found : 'Nothing matches. Ignored and binary files are not searched.'
}

export default function Search({ task }: { task: Held<Task> }): ReactElement {
  const id = useId()
  const input = useRef<HTMLInputElement>(null)
  const list = useRef<HTMLDivElement>(null)
  const wanted = useWanted()
  const rowHeight = useIsPhone() ? 44 : 24
  const [cursor, setCursor] = useState<string>()
  const [requests, setRequests] = useState(0)
  const request = { ...wanted, taskId: task.id, name: 'panel' }
  const { value, error } = useRefreshed(
    wanted.query && JSON.stringify(request),
    [task.revision, task.isStale, requests].join(),
    () => engineOf(task).call('files.search', request),
    TYPING_PAUSE_MS,
  )
  const matches = value?.matches ?? []
  const rows = useMemo(
    () =>
      [...Map.groupBy(value?.matches ?? [], ({ path }) => path)].flatMap(([path, own]): Row[] => [
        { path, count: own.length },
        ...own,
      ]),
    [value],
  )
  useRequestedFocus(() => input.current?.select())

  const at = Math.max(
    0,
    matches.findIndex((match) => keyOf(match) === cursor),
  )
  const current = matches[at]
  function go(match: FileMatch | undefined, open = glanceAtFile): void {
    if (!match) return
    setCursor(keyOf(match))
    open(task, match.path, { line: match.line, match: wanted })
  }

  return (
    <>
      <div role="search" className="shrink-0 p-2 pb-1">
        <div className="field flex items-center gap-0.5 pr-1 -outline-offset-1 outline-accent has-[input:focus]:outline-2">
          <input
            ref={input}
            aria-label="Search in files"
            placeholder="Search"
            maxLength={LIMITS.queryLength}
            spellCheck={false}
            className="min-w-0 flex-1 outline-none"
            value={wanted.query}
            onChange={({ target }) => useWanted.setState({ query: target.value })}
            onKeyDown={(event) => {
              if (event.key === 'Enter' && !current) setRequests(requests + 1)
              if (!current || (event.key !== 'Enter' && event.key !== 'ArrowDown')) return
              event.preventDefault()
              list.current?.focus()
              go(current)
            }}
          />
          <SearchOptions wanted={wanted} onChange={(next) => useWanted.setState(next)} />
        </div>
        <p role="status" className="px-1 pt-2 text-xs text-faint">
          {wanted.query ? value && !error && summaryOf(value) : 'Finds text in this task’s saved files.'}
        </p>
      </div>
      {wanted.query && (error || !value) && <Loading error={error}>Searching…</Loading>}
      {current && !error && (
        <VirtualList
          key={rowHeight}
          items={rows}
          keyOf={keyOf}
          heightOf={() => rowHeight}
          reveal={keyOf(at === 0 ? (rows[0] ?? current) : current)}
          scrollerRef={list}
          className="group/list px-1.5"
          attributes={{
            role: 'listbox',
            'aria-label': 'Matches',
            'aria-activedescendant': `${id}-${at}`,
            tabIndex: 0,
            onKeyDown: (event) =>
              onKeys({
                ArrowDown: () => go(matches[at + 1]),
                ArrowUp: () => (at === 0 ? input.current?.focus() : go(matches[at - 1])),
                Home: () => go(matches[0]),
                End: () => go(matches.at(-1)),
                Enter: () => go(current, openFileAt),
              })(event),
          }}
        >
          {(row) =>
            row.line === undefined ? (
              <div aria-hidden title={row.path} className="flex h-full items-center gap-1.5 px-1.5">
                <FileIcon path={row.path} />
                <span className="max-w-3/4 shrink-0 truncate font-medium">
                  <Revealed text={nameOf(row.path)} />
                </span>
                <span className="mr-auto truncate text-xs text-faint">{folderOf(row.path)}</span>
                <span className="text-xs text-faint tabular-nums">{row.count}</span>
              </div>
            ) : (
              <div
                id={row === current ? `${id}-${at}` : undefined}
                role="option"
                aria-selected={row === current}
                aria-label={`${row.path}:${row.line} ${row.text.trim()}`}
                className={clsx(
                  'flex h-full items-center gap-2 rounded-md pr-1.5 pl-6.5 text-soft -outline-offset-1 outline-accent',
                  keyOf(row) === cursor ? 'bg-selected' : 'hover:bg-hover',
                  row === current && 'group-focus-visible/list:outline',
                )}
                onClick={({ detail }) => go(row, detail > 1 ? openFileAt : glanceAtFile)}
              >
                <MatchText text={row.text} wanted={wanted} />
                <span className="ml-auto text-xs text-faint tabular-nums">{row.line}</span>
              </div>
            )
          }
        </VirtualList>
      )}
    </>
  )
}
