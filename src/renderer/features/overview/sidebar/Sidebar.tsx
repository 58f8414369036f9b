import { clsx } from 'clsx'
import {
  Archive,
  Bell,
  CalendarClock,
  Ellipsis,
  FolderPlus,
  FolderTree,
  History,
  Kanban,
  ListChecks,
  Search,
  Settings,
  SquarePen,
} from 'lucide-react'
import { useEffect, useMemo } from 'react'
import type { ReactElement, ReactNode } from 'react'
import { useShallow } from 'zustand/react/shallow'
import type { CommandId } from '@shared/commands'
import { useHostNames, useNeedsYouCount } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import { runCommand } from '@/shell/commands/run'
import { SIDEBAR_WIDTH } from '@/shell/panels/store'
import { useWorkspace } from '@/shell/store'
import { IconButton } from '@/ui/Button'
import { Shortcut } from '@/ui/Shortcut'
import { VirtualList } from '@/ui/VirtualList'
import { hasTrafficLights } from '@/ui/desktop'
import { SelectionBar } from '../selection/SelectionBar'
import { clearSelection, keepSelectionListed, useSelection } from '../selection/store'
import { HostRow } from './HostRow'
import { ProjectRow } from './ProjectRow'
import { StageRow } from './StageRow'
import { TaskRow } from './TaskRow'
import { onListKey } from './keys'
import { looseSessionIds, sidebarRows, stageRows } from './rows'
import type { SidebarRow } from './rows'
import { collapsedOf, toggleGrouping } from './store'

const ROW_HEIGHTS = { project: 34, stage: 34, heading: 34, host: 42, workspace: 28, more: 28 }
const idOf = ({ id }: SidebarRow): string => id
const heightOf = ({ kind }: SidebarRow): number => ROW_HEIGHTS[kind]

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
        'group @container flex h-7 w-full items-center gap-2 rounded-md px-2',
        isCurrent ? 'bg-selected' : 'text-soft hover:bg-hover hover:text-ink',
      )}
      onClick={() => runCommand(command)}
    >
      {children}
      <span
        aria-hidden
        className="ml-auto hidden @min-[230px]:group-hover:flex @min-[230px]:group-focus-visible:flex"
      >
        <Shortcut command={command} />
      </span>
    </button>
  )
}

function MoreRow({ taskCount }: { taskCount: number }): ReactElement {
  return (
    <button
      type="button"
      className="flex h-7 items-center gap-2 rounded-md px-2 text-xs text-faint hover:bg-hover hover:text-ink"
      onClick={() => runCommand('go.board')}
    >
      <Ellipsis />
      {taskCount.toLocaleString('en')} more in the backlog
    </button>
  )
}

function Rows(): ReactElement {
  const projects = useEngine((state) => state.projects)
  const tasks = useEngine((state) => state.tasks)
  const loose = useEngine(useShallow(looseSessionIds))
  const collapsed = useWorkspace(collapsedOf)
  const current = useWorkspace((state) => state.current)
  const groupsByStage = useWorkspace((state) => state.groupsByStage)
  const hosts = useHostNames()
  const rows = useMemo(
    () =>
      groupsByStage
        ? stageRows({ projects, tasks }, loose, collapsed)
        : sidebarRows({ projects, tasks }, loose, collapsed, hosts),
    [projects, tasks, loose, collapsed, hosts, groupsByStage],
  )
  useEffect(keepSelectionListed, [rows])
  useEffect(() => clearSelection, [])

  return (
    <VirtualList
      items={rows}
      keyOf={idOf}
      heightOf={heightOf}
      reveal={current}
      attributes={{ onKeyDown: onListKey }}
      className="mt-2 border-y px-2"
    >
      {(row) => {
        if (row.kind === 'workspace') return <TaskRow id={row.id} depth={row.depth} nesting={row.nesting} />
        if (row.kind === 'project') return <ProjectRow id={row.id} taskCount={row.taskCount} />
        if (row.kind === 'stage') return <StageRow stage={row.id} taskCount={row.taskCount} />
        if (row.kind === 'more') return <MoreRow taskCount={row.taskCount} />
        if (row.kind === 'host') return <HostRow host={row.id} isFirst={row === rows[0]} />
        return <p className="px-2 pb-1.5 text-xs font-medium text-soft">{row.id}</p>
      }}
    </VirtualList>
  )
}

function Tools(): ReactElement {
  const groupsByStage = useWorkspace((state) => state.groupsByStage)
  return (
    <>
      <CommandRow command="project.add">
        <FolderPlus />
        Add project
      </CommandRow>
      <IconButton
        label={groupsByStage ? 'Group by project' : 'Group by stage'}
        command="view.grouping"
        onClick={toggleGrouping}
      >
        {groupsByStage ? <FolderTree /> : <ListChecks />}
      </IconButton>
      <IconButton label="Clean up and archived tasks" onClick={() => runCommand('go.cleanUp')}>
        <Archive />
      </IconButton>
      <IconButton label="Settings" command="app.settings" onClick={() => runCommand('app.settings')}>
        <Settings />
      </IconButton>
    </>
  )
}

export function Sidebar(): ReactElement {
  const view = useWorkspace((state) => state.view)
  const selected = useSelection(({ ids }) => ids.length)
  const waiting = useNeedsYouCount()
  return (
    <nav
      id="sidebar"
      aria-label="Tasks"
      className="flex shrink-0 flex-col border-r bg-panel"
      style={{ width: SIDEBAR_WIDTH }}
    >
      <div
        className={clsx(
          'title-bar flex h-11 shrink-0 items-center pr-2',
          hasTrafficLights ? 'pl-22' : 'pl-2',
        )}
      >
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
        <CommandRow command="go.inbox" isCurrent={view === 'inbox'}>
          <Bell />
          Needs you
          {waiting > 0 && (
            <span className="rounded-full bg-warn/12 px-1.5 text-xs font-semibold text-warn tabular-nums">
              {waiting}
            </span>
          )}
        </CommandRow>
        <CommandRow command="go.board" isCurrent={view === 'board' || view === 'grid' || view === 'graph'}>
          <Kanban />
          Board
        </CommandRow>
        <CommandRow command="go.schedules" isCurrent={view === 'schedules'}>
          <CalendarClock />
          Schedules
        </CommandRow>
        <CommandRow command="go.history" isCurrent={view === 'history' || view === 'usage'}>
          <History />
          History
        </CommandRow>
      </div>
      <Rows />
      <div className="flex items-center gap-1 p-2">
        {selected > 0 ? <SelectionBar count={selected} /> : <Tools />}
      </div>
    </nav>
  )
}
