import { Activity, Play, Square } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { hasFiles } from '@/engine/checkout'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { ToolLabel } from '@/shell/TitleBar'
import { runCommand } from '@/shell/commands/run'
import { useIsPanelShown } from '@/shell/panels/store'
import { Button, IconButton } from '@/ui/Button'
import { runningIn } from './actions'

export function TaskTools({ task }: { task: Held<Task> }): ReactElement | null {
  const isRunning = useEngine((state) => runningIn(state, task.id) !== undefined)
  const isPanelShown = useIsPanelShown('processes')
  if (!hasFiles(task)) return null
  const word = isRunning ? 'Stop' : 'Run'
  return (
    <>
      <Button
        look="quiet"
        className="-mr-1.5"
        tip={word}
        command="task.run"
        disabled={task.missing}
        onClick={() => runCommand('task.run')}
      >
        {isRunning ? <Square /> : <Play />}
        <ToolLabel>{word}</ToolLabel>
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
