import type { Task } from '@shared/model'
import type { Landing, Strategy } from '@shared/review'
import type { Look } from '../state/describe'
import { sentences } from '../ui/sentences'

export const STRATEGIES: Record<Strategy, string> = { squash: 'Squash', merge: 'Merge', rebase: 'Rebase' }

export const LANDING_LOOKS: Record<Landing['state'], { look: Look; word: string }> = {
  queued: { look: 'starting', word: 'Queued to land' },
  merging: { look: 'busy', word: 'Landing' },
  checking: { look: 'busy', word: 'Checking' },
  fixing: { look: 'busy', word: 'Fixing' },
  landed: { look: 'done', word: 'Landed' },
  failed: { look: 'failed', word: 'Not landed' },
}

export const isLanding = ({ landing }: Task): boolean =>
  landing !== undefined && landing.state !== 'landed' && landing.state !== 'failed'

export const canLand = (task: Task): boolean =>
  Boolean(task.worktree && task.base && task.changes?.files) && !isLanding(task)

export const canSendFailure = ({ landing }: Task): boolean =>
  landing?.state === 'failed' && landing.failure !== 'other'

export function describeLanding(
  { state, reason, round, rounds, commit, note }: Landing,
  base: string | null,
): string {
  const byState: Record<Landing['state'], string> = {
    queued: `Waiting for its turn to land on ${base}.`,
    merging: `Merging with ${base}…`,
    checking: `Running the check on the result of merging with ${base}…`,
    fixing: `${reason} The agent is fixing it, round ${round} of ${rounds}.`,
    landed: sentences(`Landed on ${base} as ${commit?.slice(0, 7)}.`, note),
    failed: `Not landed. ${reason}`,
  }
  return byState[state]
}
