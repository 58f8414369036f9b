import { Undo2 } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import type { Held } from '@/engine/store'
import { useAtWork } from '@/features/agents/task-agents'
import { Button } from '@/ui/Button'
import { attempt, toast } from '@/ui/overlays'
import { undoCheckpoint } from '../undo'

/** A rewind would leave the task on its new base, so the last update has a way back of its own. */
export function UndoUpdate({ task, checkpointId }: { task: Held<Task>; checkpointId: string }): ReactElement {
  const atWork = useAtWork(task.id)
  const undo = (): Promise<void> => undoCheckpoint(task, checkpointId).then(() => toast('Undid the update.'))
  return (
    <div className="flex shrink-0 items-center gap-3 border-b py-1.5 pr-2 pl-3">
      <p className="flex-1 text-xs text-soft">
        Its branch can go back to where it stood. Later edits are kept.
      </p>
      <Button refusal={atWork} onClick={({ detail }) => detail < 2 && attempt(undo)}>
        <Undo2 />
        Undo update
      </Button>
    </div>
  )
}
