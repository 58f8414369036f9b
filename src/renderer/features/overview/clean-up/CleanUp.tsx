import { useState } from 'react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { formatBytes, plural } from '@shared/text'
import { isBeingMade, isUnstarted } from '@/engine/checkout'
import { remoteName } from '@/engine/host-names'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { labelOf } from '@/engine/task-look'
import { archiveTask, deleteTask, restoreTask } from '@/features/tasks/actions'
import { TitleBar } from '@/shell/TitleBar'
import { Button } from '@/ui/Button'
import { ChangeSize } from '@/ui/ChangeSize'
import { Elapsed } from '@/ui/Elapsed'
import { Empty } from '@/ui/Empty'
import { Segmented } from '@/ui/Segmented'
import { StateIcon } from '@/ui/StateIcon'
import { VirtualList } from '@/ui/VirtualList'
import { attempt } from '@/ui/overlays'
import { useIsPhone } from '@/ui/phone'
import { useDiskUse } from './use-disk-use'

const FILTERS: Record<string, (task: Task) => boolean> = {
  All: () => true,
  Active: ({ archived }) => !archived,
  Archived: ({ archived }) => archived,
}
const idOf = ({ id }: Task): string => id
const rowHeight = (): number => 52
const phoneRowHeight = (): number => 104

function Row({
  task,
  bytes,
  largest,
}: {
  task: Held<Task>
  bytes: number | null | undefined
  largest: number
}): ReactElement {
  const project = useEngine((state) => state.projects[task.projectId]?.name)
  const { look, word } = labelOf(task)
  const isDisabled = task.operation !== undefined
  return (
    <div
      role="group"
      aria-label={task.title}
      className="flex h-full items-center gap-x-3 gap-y-1 border-b px-4 phone:flex-wrap phone:content-center"
    >
      <StateIcon look={look} />
      <div className="min-w-0 flex-1 phone:basis-4/5">
        <p className="truncate font-medium">{task.title}</p>
        <p className="truncate text-xs text-faint">
          {[remoteName(task), project, task.branch, word].filter(Boolean).join(' · ')}
          {!task.isStale && (
            <>
              {' '}
              for <Elapsed since={task.archivedAt ?? task.stageSince} />
            </>
          )}
        </p>
      </div>
      <span className="contents phone:hidden">
        <ChangeSize changes={task.changes} />
      </span>
      <div className="h-1 w-24 shrink-0 rounded-full bg-selected phone:hidden">
        <div
          className="h-full rounded-full bg-accent"
          style={{ width: `${(100 * (bytes ?? 0)) / largest}%` }}
        />
      </div>
      <span className="w-16 shrink-0 text-right text-soft tabular-nums phone:mr-auto phone:text-left">
        {bytes === undefined ? '…' : bytes === null ? 'unknown' : formatBytes(bytes)}
      </span>
      <Button
        className="w-20"
        disabled={isDisabled || task.missing || isBeingMade(task)}
        onClick={() => attempt(() => (task.archived ? restoreTask : archiveTask)(task))}
      >
        {task.archived ? 'Restore' : 'Archive…'}
      </Button>
      <Button
        look="quiet"
        className="-ml-1.5"
        disabled={isDisabled}
        onClick={() => attempt(() => deleteTask(task))}
      >
        Delete…
      </Button>
    </div>
  )
}

/** Every task by its disk use, archived ones included. */
export function CleanUp(): ReactElement {
  // What waits in the backlog takes no room.
  const all = Object.values(useEngine((state) => state.tasks)).filter(
    (task) => task.archived || !isUnstarted(task),
  )
  const [filter, setFilter] = useState('All')
  const isPhone = useIsPhone()
  const sizeOf = useDiskUse(all)
  const tasks = all
    .filter((task) => FILTERS[filter]?.(task))
    .sort((a, b) => (sizeOf(b) ?? 0) - (sizeOf(a) ?? 0))
  const sizes = tasks.map((task) => sizeOf(task) ?? 0)
  const isMeasuring = tasks.some((task) => sizeOf(task) === undefined)

  return (
    <>
      <TitleBar>
        <h1 className="font-semibold whitespace-nowrap phone:mr-auto">Clean up</h1>
        <span className="mr-auto text-xs text-faint phone:sr-only">
          {formatBytes(sizes.reduce((sum, bytes) => sum + bytes, 0))} in {plural(tasks.length, 'task')}
          {isMeasuring && ', still measuring…'}
        </span>
        <Segmented label="Show" choices={Object.keys(FILTERS)} value={filter} onChange={setFilter} />
      </TitleBar>
      {tasks.length === 0 ? (
        <Empty
          title="No tasks here"
          text="Archiving a task frees its worktree and keeps its work. Archived tasks can be restored from this page."
        />
      ) : (
        <VirtualList items={tasks} keyOf={idOf} heightOf={isPhone ? phoneRowHeight : rowHeight}>
          {(task) => <Row task={task} bytes={sizeOf(task)} largest={sizes[0] || 1} />}
        </VirtualList>
      )}
    </>
  )
}
