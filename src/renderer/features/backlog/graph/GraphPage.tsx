import { Kanban } from 'lucide-react'
import { useMemo } from 'react'
import type { ReactElement } from 'react'
import { backlogOf } from '@/engine/backlog'
import { useHostNames } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import { LostBar } from '@/features/hosts/LostBar'
import { TitleBar } from '@/shell/TitleBar'
import { runCommand } from '@/shell/commands/run'
import { Button } from '@/ui/Button'
import { Empty } from '@/ui/Empty'
import { PauseButton } from '../PauseButton'
import { Graph } from './Graph'
import { layOut } from './layout'
import type { Waiter } from './layout'
import { waitersOf } from './waiters'

export function GraphPage(): ReactElement {
  const tasks = useEngine((state) => state.tasks)
  const waiting = useEngine((state) => backlogOf(state).waiting)
  // As text, so that nothing is laid out again when only a stage changes.
  const shape = useMemo(() => JSON.stringify(waitersOf({ tasks })), [tasks])
  const layout = useMemo(() => layOut(JSON.parse(shape) as Waiter[]), [shape])
  const inStage = (stage: string): number =>
    layout.nodes.filter(({ id }) => tasks[id]?.stage === stage).length
  const [count, apart] = [layout.nodes.length, waiting - inStage('backlog')]
  return (
    <>
      <TitleBar>
        <h1 className="font-semibold">Graph</h1>
        <p className="mr-auto truncate text-xs text-faint tabular-nums">
          {count > 0 && `${inStage('landed')} of ${count} landed`}
          {count > 0 && apart > 0 && ` · ${apart} more in the backlog, on the board`}
        </p>
        {waiting > 0 && <PauseButton />}
        <Button className="phone:hidden" onClick={() => runCommand('go.board')}>
          <Kanban />
          Board
        </Button>
      </TitleBar>
      {useHostNames().map((host) => (
        <LostBar key={host} host={host} consequence="Its tasks are out of date." />
      ))}
      {count > 0 ? (
        <Graph layout={layout} />
      ) : (
        <Empty
          title="No task waits for another"
          text="Queue a task after another, or paste a nested list into New Task. Each starts once what it waits for has landed, and you can watch that here."
        >
          <Button onClick={() => runCommand('task.new')}>New task</Button>
        </Empty>
      )}
    </>
  )
}
