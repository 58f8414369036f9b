import { Activity, Play, Square } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { runCommand } from '../commands/run'
import { useEngine } from '../engine/store'
import type { Held } from '../engine/store'
import { Button, IconButton } from '../ui/Button'
import { useAreProcessesShown } from '../workspace/side-panels'
import { runningIn } from './actions'

export function TaskTools({ task }: { task: Held<Task> }): ReactElement {
  const isRunning = useEngine((state) => runningIn(state, task.id) !== undefined)
  const isPanelShown = useAreProcessesShown()
  return (
    <>
      <Button look="quiet" className="-mr-1.5" disabled={task.missing} onClick={() => runCommand('task.run')}>
        {isRunning ? <Square /> : <Play />}
        {isRunning ? 'Stop' : 'Run'}
      </Button>
      <IconButton
        label="Processes"
        command="view.processes"
        aria-pressed={isPanelShown}
        className="-mr-1.5 aria-pressed:bg-selected"
        onClick={() => runCommand('view.processes')}
      >
        <Activity />
      </IconButton>
    </>
  )
}
