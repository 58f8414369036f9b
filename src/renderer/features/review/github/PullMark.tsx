import { clsx } from 'clsx'
import { GitMerge, GitPullRequest, GitPullRequestClosed, GitPullRequestDraft } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { StateIcon } from '@/ui/StateIcon'
import { CHECKS, REVIEWS, hasOpenPull, stateOf } from './describe'
import { LOOP_MODES, loopModeOf } from './loop'

const ICONS = {
  open: GitPullRequest,
  draft: GitPullRequestDraft,
  merged: GitMerge,
  closed: GitPullRequestClosed,
}

/** A task's pull request and its checks, in the room of a word. */
export function PullMark({ task }: { task: Task }): ReactElement | null {
  const { pull } = task
  if (!pull) return null
  const Icon = ICONS[pull.state]
  const isOpen = hasOpenPull(task)
  const facts = pull.problem
    ? ['Out of date']
    : [stateOf(pull), ...(isOpen ? [CHECKS[pull.checks].word, REVIEWS[pull.review].word] : [])]
  if (task.pullLoop) facts.push(LOOP_MODES[loopModeOf(task)])
  const label = `Pull request #${pull.number}: ${facts.join(', ')}`
  return (
    <span
      role="img"
      aria-label={label}
      title={label}
      className={clsx(
        'flex shrink-0 items-center gap-1 text-xs',
        pull.state === 'merged' ? 'text-accent' : 'text-faint',
      )}
    >
      <Icon />#{pull.number}
      {isOpen && pull.checks !== 'none' && (
        <StateIcon look={pull.problem ? 'unknown' : CHECKS[pull.checks].look} />
      )}
    </span>
  )
}
