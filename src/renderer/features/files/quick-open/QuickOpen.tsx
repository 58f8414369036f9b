import { Command } from 'cmdk'
import { CornerDownRight } from 'lucide-react'
import { useMemo, useState } from 'react'
import type { ReactElement } from 'react'
import { LIMITS } from '@shared/limits'
import type { Task } from '@shared/model'
import { hasFiles } from '@/engine/checkout'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { PaletteDialog, PaletteGroup, PalettePending, isLongEnough } from '@/shell/palette/parts'
import { focusedTask } from '@/shell/store'
import { attempt, closeDialog } from '@/ui/overlays'
import { useRefreshed } from '@/ui/use-refreshed'
import { FileIcon } from '../FileIcon'
import { Marked } from '../Marked'
import { linksIn } from '../links'
import { focusedFile, openFile } from '../open'
import type { FileTab, Spot } from '../open'
import { folderOf, nameOf } from '../paths'
import { NONE, useFilesView } from '../store'
import { matchPaths, splitSpot } from './match'
import type { Found } from './match'
import { usePaths } from './use-paths'

const SHOWN = 20
const SHOWN_AMONG_OTHERS = 6
const TYPING_PAUSE_MS = 60
const MARK = 'font-semibold text-accent'

function FileItem({ path, marked, onOpen }: Found & { onOpen: () => void }): ReactElement {
  const name = nameOf(path)
  return (
    <Command.Item
      // The list trims its values.
      value={`file ${path}/`}
      className="menu-item"
      onSelect={() => {
        closeDialog()
        attempt(onOpen)
      }}
    >
      <FileIcon path={path} />
      <span className="max-w-3/4 shrink-0 truncate">
        <Marked
          text={name}
          isMarked={(at) => marked.includes(at + path.length - name.length)}
          className={MARK}
        />
      </span>{' '}
      <span className="truncate text-xs text-faint">
        <Marked text={folderOf(path)} isMarked={(at) => marked.includes(at)} className={MARK} />
      </span>
    </Command.Item>
  )
}

interface Props {
  task: Held<Task>
  query: string
  /** The palette has nothing but files. */
  isAlone?: boolean
}

function Files({ task, query, isAlone }: Props): ReactElement | null {
  const { value: listing, error } = usePaths(task)
  const recent = useFilesView((view) => view.recent[task.id] ?? NONE)
  const { words, line, column } = useMemo(() => splitSpot(query), [query])
  const index = listing?.index
  const listed = useMemo((): Found[] => {
    if (!index) return []
    if (words)
      return matchPaths(index, words, {
        most: isAlone ? SHOWN : SHOWN_AMONG_OTHERS,
        recent,
        isStrict: !isAlone,
      })
    // The file in view comes last, so that Enter goes back to the one before.
    const shown = focusedFile()?.path
    const known = recent.filter((path) => index.paths.includes(path))
    const paths = [...known.filter((path) => path !== shown), ...known, ...index.paths.slice(0, SHOWN)]
    return [...new Set(paths)].slice(0, SHOWN).map((path) => ({ path, marked: [] }))
  }, [index, words, recent, isAlone])
  // The list lacks what git ignores, such as `.env`, and a pasted path may be a whole one.
  const isNamed = isAlone && index && (listed.length === 0 || words.startsWith('.'))
  const named = useRefreshed(
    isNamed ? words : '',
    0,
    () => linksIn(task.id).locate(words),
    TYPING_PAUSE_MS,
  ).value
  const found =
    named && !listed.some(({ path }) => path === named) ? [{ path: named, marked: [] }, ...listed] : listed

  if (!listing) return isAlone ? <PalettePending>{error ?? 'Listing the files…'}</PalettePending> : null
  if (found.length === 0 && isAlone && listing.isCut)
    return (
      <PalettePending>
        Nothing matches among the first {LIMITS.listedFiles.toLocaleString('en')} files.
      </PalettePending>
    )
  if (found.length === 0 || (!words && !isAlone)) return null
  return (
    <Command.Group heading={isAlone ? undefined : 'Files'}>
      {found.map((one) => (
        <FileItem key={one.path} {...one} onOpen={() => openFile(task, one.path, line, column)} />
      ))}
    </Command.Group>
  )
}

/** In the main palette. */
export function FileGroup({ query }: { query: string }): ReactElement | null {
  const task = focusedTask()
  // Once asked for, the list stays for as long as the palette does.
  const [isWanted, setWanted] = useState(false)
  if (!isWanted && isLongEnough(query)) setWanted(true)
  if (!task || !hasFiles(task) || !isWanted) return null
  return <Files task={task} query={isLongEnough(query) ? query : ''} />
}

function LineItem({ tab, line, column }: Spot & { tab: FileTab }): ReactElement {
  const entry = {
    id: 'line',
    label: `Go to line ${line}${column ? `, column ${column},` : ''} of ${nameOf(tab.path)}`,
    icon: <CornerDownRight className="text-faint" />,
    run: () => openFile({ id: tab.taskId }, tab.path, line, column),
  }
  return <PaletteGroup heading="" entries={[entry]} />
}

export function QuickOpen({ taskId }: { taskId: string }): ReactElement {
  const task = useEngine((state) => state.tasks[taskId])
  const tab = focusedFile()
  return (
    <PaletteDialog placeholder="Go to a file, or to file:line">
      {(query) => {
        const { words, line, column } = splitSpot(query)
        if (tab && line && !words) return <LineItem tab={tab} line={line} column={column} />
        return task && <Files task={task} query={query} isAlone />
      }}
    </PaletteDialog>
  )
}

export function GoToLine({ tab, lines }: { tab: FileTab; lines: number }): ReactElement {
  return (
    <PaletteDialog placeholder="Go to a line, or to line:column">
      {(query) => {
        const { words, line, column } = splitSpot(`:${query.replace(/^\s*:?/, '')}`)
        if (line && !words) return <LineItem tab={tab} line={Math.min(line, lines)} column={column} />
        return <PalettePending>Type a number from 1 to {lines.toLocaleString('en')}.</PalettePending>
      }}
    </PaletteDialog>
  )
}
