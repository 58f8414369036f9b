import { FileDiff, GitMerge } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import type { Held } from '@/engine/store'
import { useAtWork } from '@/features/agents/task-agents'
import { ToolLabel } from '@/shell/TitleBar'
import { runCommand } from '@/shell/commands/run'
import { useIsPanelShown } from '@/shell/panels/store'
import { Button } from '@/ui/Button'
import { StateIcon } from '@/ui/StateIcon'
import { isKept, isRunning, useFindings, useFollowedReviews, useReviews } from '../findings/store'
import { useGitHub } from '../github/status'
import { canLand } from '../landing/describe'
import { REVIEW_ID } from './show'

/** The title bar's ways from a task's changes to its base. */
export function ReviewTools({ task }: { task: Held<Task> }): ReactElement {
  const isShown = useIsPanelShown(REVIEW_ID)
  const atWork = useAtWork(task.id)
  // So that the palette knows whether to offer GitHub's commands.
  useGitHub(task.projectId)
  useFollowedReviews(task)
  const isBeingReviewed = useReviews(task.id).some(isRunning)
  const undecided = useFindings(task.id).filter((one) => !isKept(one)).length
  return (
    <>
      <Button
        look="quiet"
        tip="Review"
        command="view.review"
        aria-pressed={isShown}
        className="-mr-2.5 aria-pressed:bg-selected"
        onClick={() => runCommand('view.review')}
      >
        {isBeingReviewed && !isShown ? <StateIcon look="busy" /> : <FileDiff />}
        <ToolLabel>Review</ToolLabel>
        {undecided > 0 && !isShown && <span className="text-accent tabular-nums">{undecided}</span>}
      </Button>
      {canLand(task) && (
        <Button
          look="quiet"
          className="-mr-2.5"
          tip="Land"
          command="landing.start"
          refusal={atWork}
          onClick={() => runCommand('landing.start')}
        >
          <GitMerge />
          <ToolLabel>Land…</ToolLabel>
        </Button>
      )}
    </>
  )
}
