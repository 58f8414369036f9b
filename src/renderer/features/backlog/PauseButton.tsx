import { Pause, Play } from 'lucide-react'
import type { ReactElement } from 'react'
import { runCommand } from '@/shell/commands/run'
import { IconButton } from '@/ui/Button'
import { useIsPaused } from './pausing'

export function PauseButton(): ReactElement {
  const isPaused = useIsPaused()
  const command = isPaused ? 'backlog.resume' : 'backlog.pause'
  return (
    <IconButton
      label={isPaused ? 'Resume the backlog' : 'Pause the backlog'}
      command={command}
      className={isPaused ? 'bg-warn/12 text-warn!' : undefined}
      onClick={() => runCommand(command)}
    >
      {isPaused ? <Play /> : <Pause />}
    </IconButton>
  )
}
