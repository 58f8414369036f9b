import { Bot, Eye, GitMerge, GitPullRequestArrow } from 'lucide-react'
import type { LucideIcon } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Finish } from '@shared/backlog'
import type { Task } from '@shared/model'
import { StateIcon } from '@/ui/StateIcon'
import type { Look } from '@/ui/StateIcon'

const FINISHES: Record<Finish, { Icon: LucideIcon; word: string; label: string }> = {
  land: { Icon: GitMerge, word: 'Lands', label: 'Lands by itself, past the check' },
  review: { Icon: Eye, word: 'Review', label: 'Is checked, and waits for your review' },
  'pull-request': { Icon: GitPullRequestArrow, word: 'PR', label: 'Opens a pull request' },
  merge: {
    Icon: GitPullRequestArrow,
    word: 'Merges',
    label: 'Opens a pull request, and merges it when green',
  },
}

/** What is still to follow its turn. */
export function FinishMark({ task }: { task: Task }): ReactElement | null {
  if (!task.finish || task.isFinished) return null
  const { Icon, word, label } = FINISHES[task.finish]
  return (
    <span role="img" aria-label={label} title={label} className="flex items-center gap-1 text-faint">
      <Icon />
      {!task.changes?.files && word}
    </span>
  )
}

/** Its card can release it, so it says that the user did not write its prompt. */
export function ProposedMark({ task }: { task: Task }): ReactElement | null {
  if (!task.isProposed || !task.when) return null
  const label = 'Proposed by an agent'
  return (
    <span role="img" aria-label={label} title={label} className="text-warn">
      <Bot />
    </span>
  )
}

function checkOf({ checked, landing }: Task): { look: Look; label: string } | undefined {
  if (landing?.state === 'checking' || checked?.state === 'running')
    return { look: 'busy', label: 'Checking' }
  const state = landing?.failure === 'check' ? 'failed' : checked?.isStale ? undefined : checked?.state
  return state && { look: state === 'passed' ? 'done' : 'failed', label: `Check ${state}` }
}

export function CheckMark({ task }: { task: Task }): ReactElement | undefined {
  // A pull request's mark has its own checks.
  const check = task.pull ? undefined : checkOf(task)
  return (
    check && (
      <span role="img" aria-label={check.label} title={check.label}>
        <StateIcon look={check.look} />
      </span>
    )
  )
}
