import { Undo2 } from 'lucide-react'
import type { ReactElement } from 'react'
import { describeDiscarded } from '@shared/diff-lines'
import type { Task } from '@shared/model'
import type { Discarded } from '@shared/review'
import type { Held } from '@/engine/store'
import { undoCheckpoint } from '@/features/tasks/undo'
import { Button } from '@/ui/Button'
import { Revealed } from '@/ui/Revealed'
import { attempt } from '@/ui/overlays'

interface Props {
  task: Held<Task>
  checkpointId: string
  discarded: Discarded
  isUndone?: boolean
}

/** A rewind would take later edits too, so each discard has a way back of its own. */
export function UndoDiscard({ task, checkpointId, discarded, isUndone }: Props): ReactElement {
  const undo = (): Promise<void> =>
    undoCheckpoint(task, checkpointId, [discarded.path, discarded.oldPath ?? []].flat())
  return (
    <div className="flex shrink-0 items-center gap-3 border-b py-1.5 pr-2 pl-3">
      <p className="min-w-0 flex-1 text-xs wrap-anywhere text-soft">
        <Revealed text={describeDiscarded(discarded)} />{' '}
        {isUndone ? 'It has been undone.' : 'Undoing it keeps later edits.'}
      </p>
      <Button
        refusal={isUndone ? 'It has been undone.' : undefined}
        onClick={({ detail }) => detail < 2 && attempt(undo)}
      >
        <Undo2 />
        Undo discard
      </Button>
    </div>
  )
}
