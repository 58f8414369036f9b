import { clsx } from 'clsx'
import { Maximize2, Plus, X } from 'lucide-react'
import type { ReactElement } from 'react'
import { isAtWork } from '@shared/agents'
import { useEngine } from '@/engine/store'
import { labelOf } from '@/engine/task-look'
import { SessionPane } from '@/features/agents/sessions/SessionPane'
import { HostLabel } from '@/features/hosts/HostLabel'
import { TitleBar } from '@/shell/TitleBar'
import { runCommand } from '@/shell/commands/run'
import { showWorkspace } from '@/shell/navigation'
import { useWorkspace } from '@/shell/store'
import { Button, IconButton } from '@/ui/Button'
import { ChangeSize } from '@/ui/ChangeSize'
import { Empty } from '@/ui/Empty'
import { StateIcon, TONES } from '@/ui/StateIcon'
import { MOST_IN_GRID, gridOf, gridSession, reconcileGrid, toggleInGrid } from './grid-store'

function Cell({ id, isFocused }: { id: string; isFocused: boolean }): ReactElement | null {
  const task = useEngine((state) => state.tasks[id])
  const shown = useEngine((state) => gridSession(state, id))
  if (!task) return null
  const { look, word } = labelOf(task)
  return (
    <section
      aria-label={task.title}
      className="flex min-h-0 min-w-0 flex-col bg-canvas"
      onFocus={() => useWorkspace.setState({ gridFocus: id })}
    >
      <div
        className={clsx(
          'flex h-8.5 shrink-0 items-center gap-2 border-y bg-panel pr-1.5 pl-3',
          isFocused ? 'border-t-accent' : 'border-t-panel',
        )}
      >
        <StateIcon look={look} />
        <span className="truncate font-medium">{task.title}</span>
        <HostLabel host={task.host} />
        <span className={clsx('mr-auto shrink-0 text-xs', TONES[look])}>{word}</span>
        <ChangeSize changes={task.changes} />
        <IconButton label="Open task" onClick={() => showWorkspace(id)}>
          <Maximize2 />
        </IconButton>
        <IconButton label="Remove from grid" className="-ml-1.5" onClick={() => toggleInGrid(id)}>
          <X />
        </IconButton>
      </div>
      <div className="min-h-0 flex-1">
        {shown ? (
          <SessionPane key={shown.id} id={shown.id} isFocused={isFocused} />
        ) : (
          <p className="p-4 text-faint">
            {task.stage === 'working' ? task.reason : 'Nothing is running in this task.'}
          </p>
        )}
      </div>
    </section>
  )
}

function showThoseAtWork(): void {
  const ids = Object.values(useEngine.getState().sessions)
    .filter(isAtWork)
    .flatMap(({ taskId }) => taskId ?? [])
  useWorkspace.setState({ grid: [...new Set(ids)].slice(0, MOST_IN_GRID) })
  reconcileGrid()
}

/** The live sessions of chosen tasks, together. */
export function Grid(): ReactElement {
  const grid = useWorkspace(gridOf)
  const focus = useWorkspace((state) => state.gridFocus)
  const isAnyAtWork = useEngine(({ sessions }) => Object.values(sessions).some(isAtWork))
  const columns = Math.ceil(Math.sqrt(grid.length))
  const choose = (
    <Button onClick={() => runCommand('go.board')}>
      <Plus />
      Choose tasks
    </Button>
  )
  return (
    <>
      <TitleBar>
        <h1 className="mr-auto font-semibold">Grid</h1>
        {grid.length > 0 && choose}
      </TitleBar>
      {grid.length === 0 ? (
        <Empty
          title="Watch several tasks at once"
          text={`Choose up to ${MOST_IN_GRID} on the board, with Space or Shift-click, and their agents appear here.`}
        >
          {choose}
          {isAnyAtWork && <Button onClick={showThoseAtWork}>Show those at work</Button>}
        </Empty>
      ) : (
        <div
          className="grid min-h-0 flex-1 auto-rows-fr gap-px bg-line"
          style={{ gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))` }}
        >
          {grid.map((id) => (
            <Cell key={id} id={id} isFocused={id === focus} />
          ))}
          {Array.from({ length: (columns - (grid.length % columns)) % columns }, (_, index) => (
            <div key={index} className="bg-panel" />
          ))}
        </div>
      )}
    </>
  )
}
