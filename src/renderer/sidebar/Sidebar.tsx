import { useVirtualizer } from '@tanstack/react-virtual'
import { clsx } from 'clsx'
import { Bell, FolderPlus, Search, Settings, SquarePen } from 'lucide-react'
import { useEffect, useEffectEvent, useMemo, useRef } from 'react'
import type { ReactElement, ReactNode } from 'react'
import { useShallow } from 'zustand/react/shallow'
import type { CommandId } from '@shared/commands'
import { runCommand } from '../commands/run'
import { isMac } from '../desktop'
import { useEngine } from '../engine/store'
import { IconButton } from '../ui/Button'
import { Shortcut, shortcutOf } from '../ui/Shortcut'
import { useWorkspace } from '../workspace/store'
import { ProjectRow } from './ProjectRow'
import { TaskRow } from './TaskRow'
import { looseSessionIds, sidebarRows } from './rows'
import { SIDEBAR_WIDTH } from './visibility'

const ROW_HEIGHTS = { project: 38, heading: 38, workspace: 47 }

function CommandRow({
  command,
  isCurrent,
  children,
}: {
  command: CommandId
  isCurrent?: boolean
  children: ReactNode
}): ReactElement {
  return (
    <button
      type="button"
      aria-current={isCurrent}
      className={clsx(
        'group flex h-7.5 w-full items-center gap-2 rounded-md px-2',
        isCurrent ? 'bg-selected' : 'text-soft hover:bg-hover hover:text-ink',
      )}
      onClick={() => runCommand(command)}
    >
      {children}
      <span
        aria-hidden
        className="ml-auto flex opacity-0 group-hover:opacity-100 group-focus-visible:opacity-100"
      >
        <Shortcut command={command} />
      </span>
    </button>
  )
}

function Rows(): ReactElement {
  const projects = useEngine((state) => state.projects)
  const tasks = useEngine((state) => state.tasks)
  const loose = useEngine(useShallow(looseSessionIds))
  const collapsed = useWorkspace((state) => state.collapsedProjects)
  const current = useWorkspace((state) => state.current)
  const rows = useMemo(
    () => sidebarRows({ projects, tasks }, loose, collapsed),
    [projects, tasks, loose, collapsed],
  )

  const scroller = useRef<HTMLDivElement>(null)
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useMemo(() => (index: number) => rows[index]?.id ?? index, [rows]),
    estimateSize: (index) => ROW_HEIGHTS[rows[index]?.kind ?? 'workspace'],
    overscan: 8,
  })
  const reveal = useEffectEvent((id: string) => list.scrollToIndex(rows.findIndex((row) => row.id === id)))
  useEffect(() => {
    if (current) reveal(current)
  }, [current])

  return (
    <div ref={scroller} className="min-h-0 flex-1 overflow-y-auto px-2">
      <div className="relative" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, key, start, size }) => {
          const row = rows[index]
          return (
            <div
              key={key}
              className="absolute inset-x-0 flex flex-col justify-end"
              style={{ top: start, height: size }}
            >
              {row?.kind === 'workspace' && <TaskRow id={row.id} />}
              {row?.kind === 'project' && <ProjectRow id={row.id} taskCount={row.taskCount} />}
              {row?.kind === 'heading' && (
                <p className="px-2 pb-1.5 text-xs font-medium text-soft">{row.id}</p>
              )}
            </div>
          )
        })}
      </div>
    </div>
  )
}

export function Sidebar(): ReactElement {
  const waiting = useEngine(
    ({ sessions }) => Object.values(sessions).filter(({ state }) => state === 'waiting').length,
  )
  return (
    <nav
      id="sidebar"
      aria-label="Tasks"
      className="flex shrink-0 flex-col border-r bg-panel"
      style={{ width: SIDEBAR_WIDTH }}
    >
      <div className={clsx('title-bar flex h-11 shrink-0 items-center pr-2', isMac ? 'pl-22' : 'pl-2')}>
        <button
          type="button"
          className="flex h-7 min-w-0 flex-1 items-center gap-2 rounded-md border bg-canvas px-1.75 text-faint hover:border-line-strong"
          onClick={() => runCommand('app.palette')}
        >
          <Search />
          Search
          <Shortcut command="app.palette" />
        </button>
      </div>
      <div className="px-2">
        <CommandRow command="task.new">
          <SquarePen />
          New task
        </CommandRow>
        <CommandRow command="go.needsYou">
          <Bell />
          Needs you
          {waiting > 0 && (
            <span className="rounded-full bg-warn/12 px-1.5 text-xs font-semibold text-warn tabular-nums">
              {waiting}
            </span>
          )}
        </CommandRow>
      </div>
      <Rows />
      <div className="flex items-center gap-1 p-2">
        <CommandRow command="project.add">
          <FolderPlus />
          Add project
        </CommandRow>
        <IconButton
          label="Settings"
          hint={shortcutOf('app.settings')}
          onClick={() => runCommand('app.settings')}
        >
          <Settings />
        </IconButton>
      </div>
    </nav>
  )
}
