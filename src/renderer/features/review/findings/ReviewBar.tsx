import { X } from 'lucide-react'
import type { ReactElement } from 'react'
import { isUnsettled } from '@shared/findings'
import type { AgentReview, Finding } from '@shared/findings'
import type { Task } from '@shared/model'
import { plural } from '@shared/text'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { Button, IconButton } from '@/ui/Button'
import { Revealed } from '@/ui/Revealed'
import { StateIcon } from '@/ui/StateIcon'
import { attempt, openDialog } from '@/ui/overlays'
import type { Changes } from '../changes/store'
import { AskDialog } from './AskDialog'
import { FindingsDialog } from './FindingsDialog'
import { cancelReview, isRunning, useEveryFinding } from './store'

const LOOKS = { running: 'busy', done: 'done', failed: 'failed', cancelled: 'unknown' } as const
const STATES = { open: 'to decide', kept: 'kept', sent: 'sent', dropped: 'dropped' }

function headlineOf({ state, reviewer, found }: AgentReview): string {
  if (state === 'done') return `${reviewer}: ${found ? plural(found, 'finding') : 'no findings'}`
  return {
    running: `${reviewer} is reviewing`,
    failed: `${reviewer}’s review failed`,
    cancelled: `${reviewer}’s review was stopped`,
  }[state]
}

function tallyOf(findings: Finding[], changes: Changes | undefined): string {
  const counts = Object.entries(STATES).flatMap(([state, word]) => {
    const { length } = findings.filter((one) => one.state === state)
    return length > 0 ? `${length} ${word}` : []
  })
  const elsewhere = changes
    ? findings.filter((one) => isUnsettled(one) && !changes.files.some(({ path }) => path === one.path))
    : []
  return counts.join(', ') + (elsewhere.length > 0 ? ` · ${elsewhere.length} outside these files` : '')
}

/** How one review is going, or went. */
export function ReviewBar({
  task,
  review,
  changes,
}: {
  task: Held<Task>
  review: AgentReview
  changes: Changes | undefined
}): ReactElement {
  const { id, state, detail, summary, notes = [], hasReply } = review
  const findings = useEveryFinding(task.id).filter(({ reviewId }) => reviewId === id)
  const isDone = state === 'done'
  const words = isDone ? tallyOf(findings, changes) || summary : detail
  const isStale = isDone && changes !== undefined && changes.to !== review.tree

  return (
    <div
      role="group"
      aria-label={`Review by ${review.reviewer}`}
      className="flex shrink-0 items-start gap-2 border-b py-1.5 pr-2 pl-3"
    >
      <span className="flex h-7 items-center">
        <StateIcon look={LOOKS[state]} />
      </span>
      <div className="min-w-0 flex-1 pt-1">
        <p role="status" className="truncate font-medium">
          {headlineOf(review)}
        </p>
        {words && (
          <p
            className={`text-xs wrap-anywhere text-soft select-text ${state === 'failed' ? 'line-clamp-6' : isDone ? 'line-clamp-2' : 'truncate'}`}
          >
            <Revealed text={words} />
          </p>
        )}
        {notes.length > 0 && (
          <p className="line-clamp-2 text-xs wrap-anywhere text-warn">{notes.join(' ')}</p>
        )}
        {isStale && <p className="text-xs text-faint">The files have changed since.</p>}
      </div>
      <div className="flex shrink-0 items-center gap-1">
        {isRunning(review) && <Button onClick={() => attempt(() => cancelReview(task))}>Cancel</Button>}
        {hasReply && (
          <Button
            look={isDone ? 'plain' : 'quiet'}
            onClick={() => openDialog(<FindingsDialog task={task} review={review} />)}
          >
            {findings.some(isUnsettled) ? 'Show all…' : 'Reply…'}
          </Button>
        )}
        {!isRunning(review) && !isDone && (
          <Button onClick={() => openDialog(<AskDialog task={task} earlier={review} />)}>Try again…</Button>
        )}
        {!isRunning(review) && !findings.some(isUnsettled) && (
          <IconButton
            label="Dismiss this review"
            onClick={() => attempt(() => engineOf(task).call('reviews.remove', { taskId: task.id, id }))}
          >
            <X />
          </IconButton>
        )}
      </div>
    </div>
  )
}
