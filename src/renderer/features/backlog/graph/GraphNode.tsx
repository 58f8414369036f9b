import { clsx } from 'clsx'
import { memo } from 'react'
import type { ReactElement } from 'react'
import { useEngine } from '@/engine/store'
import type { EngineState } from '@/engine/store'
import { labelOf, reasonOf } from '@/engine/task-look'
import type { Label } from '@/engine/task-look'
import { HostLabel } from '@/features/hosts/HostLabel'
import { taskMenu } from '@/features/tasks/menu'
import { showWorkspace } from '@/shell/navigation'
import { ChangeSize } from '@/ui/ChangeSize'
import { Elapsed } from '@/ui/Elapsed'
import { ContextMenu } from '@/ui/Menu'
import { StateIcon, TONES } from '@/ui/StateIcon'
import type { Look } from '@/ui/StateIcon'
import { NODE } from './layout'
import type { Point } from './layout'

const DELETED: Label = { look: 'exited', word: 'Deleted' }
const FRAMES: Partial<Record<Look, string>> = {
  busy: 'border-accent/55 bg-raised ring-3 ring-accent/10',
  waiting: 'border-warn/55 bg-raised ring-3 ring-warn/10',
  review: 'border-good/50 bg-raised',
  landed: 'border-line-strong bg-panel',
}

export const nodeElementId = (taskId: string): string => `node-${taskId}`

/** A task that has been deleted is known only to those that waited for it. */
const titleOf = ({ tasks }: EngineState, id: string): string | undefined =>
  tasks[id]?.title ??
  Object.values(tasks)
    .flatMap(({ dependencies = [] }) => dependencies)
    .find((one) => one.id === id)?.title

interface Props extends Point {
  id: string
  isSelected: boolean
  onHover: (id: string | undefined) => void
}

export const GraphNode = memo(function GraphNode({ id, x, y, isSelected, onHover }: Props): ReactElement {
  const task = useEngine((state) => state.tasks[id])
  const title = useEngine((state) => titleOf(state, id))
  const { look, word } = task ? labelOf(task) : DELETED
  const after = task?.dependencies?.map((one) => one.title).join(', ')
  const hasStarted = task && task.stage !== 'backlog'
  const node = (
    <div
      id={nodeElementId(id)}
      role="option"
      aria-selected={isSelected}
      aria-description={task && `${reasonOf(task)}${after ? ` Comes after ${after}.` : ''}`}
      title={task ? `${title}\n${reasonOf(task)}` : title}
      style={{ left: x, top: y, ...NODE }}
      className={clsx(
        'absolute flex scroll-m-12 flex-col justify-between rounded-lg border px-2.5 py-2',
        FRAMES[look] ?? 'border-line-strong bg-canvas',
        !hasStarted && 'border-dashed',
        isSelected ? 'outline-2 -outline-offset-1 outline-accent' : task && 'hover:border-faint',
      )}
      onPointerEnter={() => onHover(id)}
      onPointerLeave={() => onHover(undefined)}
      onClick={() => task && showWorkspace(id)}
    >
      <p
        className={clsx(
          'line-clamp-2 text-[13px] leading-4 font-medium wrap-anywhere',
          (!hasStarted || look === 'landed') && 'text-soft',
          !task && 'line-through',
        )}
      >
        {title}
      </p>
      <p className="flex items-center gap-1.5 overflow-hidden text-xs leading-4 whitespace-nowrap text-faint">
        <span className="pl-px">
          <StateIcon look={look} />
        </span>
        <span className={clsx('mr-auto', TONES[look])}>{word}</span>
        <HostLabel host={task?.host} />
        {task && look === 'busy' ? (
          <Elapsed since={task.stageSince} />
        ) : (
          <ChangeSize changes={task?.changes} />
        )}
      </p>
    </div>
  )
  return task ? <ContextMenu entries={() => taskMenu(id)}>{node}</ContextMenu> : node
})
