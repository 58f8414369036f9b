import { clsx } from 'clsx'
import { ChevronDown, ChevronRight, Link2 } from 'lucide-react'
import { useEffect, useId, useMemo, useRef, useState } from 'react'
import type { KeyboardEvent, ReactElement } from 'react'
import type { FileMark } from '@shared/file-contract'
import { LIMITS } from '@shared/limits'
import type { Task } from '@shared/model'
import { engineOf, useClients } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { tabWith } from '@/shell/layout/layout'
import { currentLayout, useWorkspace } from '@/shell/store'
import { Loading } from '@/ui/Loading'
import { ContextMenu } from '@/ui/Menu'
import { Notice } from '@/ui/Notice'
import { Revealed } from '@/ui/Revealed'
import { VirtualList } from '@/ui/VirtualList'
import { onKeys } from '@/ui/keys'
import { useIsPhone } from '@/ui/phone'
import { useRefreshed } from '@/ui/use-refreshed'
import { FileIcon, UnsavedDot } from '../FileIcon'
import { pathEntries } from '../actions'
import { useUnsavedPaths } from '../buffers/unsent'
import { glanceAtFile, openFileAt } from '../open'
import { folderOf } from '../paths'
import { NONE, changePaths, useFilesView } from '../store'
import { useWatch } from '../use-watch'
import { foldersInSight, treeRows } from './rows'
import type { Row } from './rows'
import { openFoldersAround } from './show'
import { useRequestedFocus } from './use-requested-focus'

const INDENT = 12
const PAGE_ROWS = 20
const TYPING_PAUSE_MS = 700
const MARKS: Record<FileMark, { tone: string; letter?: string }> = {
  added: { tone: 'text-good', letter: 'A' },
  modified: { tone: 'text-warn', letter: 'M' },
  deleted: { tone: 'text-bad', letter: 'D' },
  ignored: { tone: 'text-faint' },
}

const pathOf = ({ path }: Row): string => path

function useRows(task: Held<Task>): { rows?: Row[]; error?: string } {
  const { id: taskId } = task
  const open = useFilesView((view) => view.openFolders[taskId] ?? NONE)
  const paths = useMemo(() => foldersInSight(open).slice(0, LIMITS.pathsAtOnce), [open])
  const [looks, setLooks] = useState(0)
  useWatch(task, paths, () => setLooks((count) => count + 1))
  const { value: listing, error } = useRefreshed(looks > 0 ? taskId : '', looks, () =>
    engineOf(task).call('files.folders', { taskId, paths }),
  )
  // What git ignores raises no revision, but shows in the listing.
  const count = listing?.folders.find(({ path }) => path === paths[0])?.entries.length
  const client = useClients((clients) => clients[task.host])
  const revision = useMemo(() => [task.revision, count, client], [task.revision, count, client])
  const marks = useRefreshed(listing ? taskId : '', revision, () =>
    engineOf(task).call('files.marks', { taskId }),
  )
  const rows = useMemo(
    () => listing && treeRows(listing.folders, marks.value?.marks ?? [], open),
    [listing, marks.value, open],
  )
  return { rows, error: error ?? marks.error }
}

function RowContent({ row, isUnsaved }: { row: Row; isUnsaved: boolean }): ReactElement {
  const { path, name, isFolder, isLink, isOpen, mark, holdsChanges } = row
  const { tone, letter } = (mark && MARKS[mark]) ?? {}
  const Chevron = isOpen ? ChevronDown : ChevronRight
  if (row.isNote) return <span className="truncate text-xs text-faint">{name}</span>
  return (
    <>
      {isFolder ? <Chevron className="text-faint" /> : <FileIcon path={path} />}
      <span className={clsx('truncate', tone, mark === 'deleted' && 'line-through')}>
        <Revealed text={name} />
      </span>
      {isLink && <Link2 role="img" aria-label="link" className="text-faint" />}
      {isUnsaved && <UnsavedDot />}
      {(letter ?? holdsChanges) && (
        <span
          role="img"
          aria-label={letter ? mark : 'has changes'}
          className={clsx('ml-auto flex w-3.5 shrink-0 justify-center font-mono text-xs font-semibold', tone)}
        >
          {letter ?? <span className="size-1.25 rounded-full bg-warn/70" />}
        </span>
      )}
    </>
  )
}

export default function Tree({ task }: { task: Held<Task> }): ReactElement {
  const id = useId()
  const scroller = useRef<HTMLDivElement>(null)
  const typed = useRef({ text: '', at: 0 })
  const { rows, error } = useRows(task)
  const unsaved = useUnsavedPaths(task)
  const rowHeight = useIsPhone() ? 44 : 24
  const shown = useWorkspace((state) => {
    const tab = tabWith(currentLayout(state), currentLayout(state).focused)
    return tab?.kind === 'file' ? tab.path : undefined
  })
  /** The cursor follows the file in view, until it is moved. */
  const [moved, setMoved] = useState<{ path: string; shown?: string }>()
  const cursor = moved && (!shown || moved.shown === shown) ? moved.path : shown
  useEffect(() => {
    if (shown) openFoldersAround(task.id, shown)
  }, [task.id, shown])
  useRequestedFocus(() => scroller.current?.focus(), rows !== undefined)

  if (!rows) return <Loading error={error}>Reading the files…</Loading>
  const found = rows.findIndex(({ path }) => path === cursor)
  const at = Math.max(0, found)
  const row = rows[at]
  if (!row) return <p className="p-3 text-faint">This task has no files yet.</p>

  const point = (to: Row | undefined): void => to && setMoved({ path: to.path, shown })
  const step = (by: number): void => point(rows[Math.max(0, Math.min(rows.length - 1, at + by))])
  function choose(chosen: Row, open: typeof glanceAtFile): void {
    const { path, isFolder, isOpen, isNote } = chosen
    point(chosen)
    if (isFolder)
      changePaths('openFolders', task.id, (all) =>
        isOpen ? all.filter((one) => one !== path) : [...all, path],
      )
    else if (!isNote) open(task, path)
  }
  const act = onKeys({
    ArrowDown: () => step(1),
    ArrowUp: () => step(-1),
    PageDown: () => step(PAGE_ROWS),
    PageUp: () => step(-PAGE_ROWS),
    Home: () => point(rows[0]),
    End: () => point(rows.at(-1)),
    ArrowLeft: () =>
      row.isOpen ? choose(row, openFileAt) : point(rows.find(({ path }) => path === folderOf(row.path))),
    ArrowRight: () => row.isFolder && (row.isOpen ? step(1) : choose(row, openFileAt)),
    Enter: () => choose(row, openFileAt),
    ' ': () => choose(row, glanceAtFile),
  })
  /** Typing goes to the next name that starts so. */
  const seek = ({ key, ctrlKey, metaKey, altKey, timeStamp }: KeyboardEvent): void => {
    if (!/^\S$/u.test(key) || ctrlKey || metaKey || altKey) return
    const earlier = timeStamp - typed.current.at < TYPING_PAUSE_MS ? typed.current.text : ''
    const text = earlier + key.toLowerCase()
    typed.current = { text, at: timeStamp }
    const from = earlier ? at : at + 1
    point(
      [...rows.slice(from), ...rows.slice(0, from)].find(({ name }) => name.toLowerCase().startsWith(text)),
    )
  }

  return (
    <>
      {error && (
        <Notice kind="error" className="m-2 mb-0">
          {error}
        </Notice>
      )}
      <ContextMenu entries={() => pathEntries(task, row.path)}>
        <div className="flex min-h-0 flex-1 flex-col">
          <VirtualList
            key={rowHeight}
            items={rows}
            keyOf={pathOf}
            heightOf={() => rowHeight}
            reveal={found < 0 ? undefined : cursor}
            keepsPlace
            scrollerRef={scroller}
            className="group/tree my-1.5 px-1.5"
            attributes={{
              role: 'tree',
              'aria-label': 'Files',
              'aria-activedescendant': `${id}-${at}`,
              tabIndex: 0,
              onKeyDown(event) {
                act(event)
                seek(event)
              },
            }}
          >
            {(one) => (
              <div
                id={one === row ? `${id}-${at}` : undefined}
                role="treeitem"
                aria-level={one.depth + 1}
                aria-selected={one.path === shown}
                aria-expanded={one.isFolder ? one.isOpen : undefined}
                title={one.isNote ? one.name : one.path}
                style={{ paddingLeft: 6 + one.depth * INDENT }}
                className={clsx(
                  'flex h-full items-center gap-1.5 rounded-md pr-1.5 -outline-offset-1 outline-accent',
                  one.path === shown ? 'bg-selected' : 'hover:bg-hover',
                  one === row && 'group-focus-visible/tree:outline',
                )}
                onClick={({ detail }) => choose(one, detail > 1 ? openFileAt : glanceAtFile)}
                onContextMenu={() => point(one)}
              >
                <RowContent row={one} isUnsaved={unsaved.includes(one.path)} />
              </div>
            )}
          </VirtualList>
        </div>
      </ContextMenu>
    </>
  )
}
