import type { Task } from '@shared/model'
import type { Landing, Strategy } from '@shared/review'
import { isLanding } from '@/engine/task-look'
import type { Look } from '@/ui/StateIcon'
import { sentences } from '@/ui/sentences'

export const STRATEGIES: Record<Strategy, string> = { squash: 'Squash', merge: 'Merge', rebase: 'Rebase' }

export const LANDING_LOOKS: Record<Landing['state'], Look> = {
  queued: 'starting',
  merging: 'busy',
  checking: 'busy',
  fixing: 'busy',
  landed: 'landed',
  failed: 'failed',
}

/** A landing that is over says nothing true of a task that has moved on. Its note may be why it has, and waits to be read. */
export const isOvertaken = ({ landing, stage, need }: Task): boolean =>
  (landing?.state === 'landed' && stage !== 'landed' && !landing.note) ||
  (landing?.state === 'failed' && need !== 'failed-landing')

export const hasWorkToLand = (task: Task): boolean =>
  Boolean(task.worktree && task.base && task.changes?.files) && task.stage !== 'landed' && !isLanding(task)

export const canLand = (task: Task): boolean => hasWorkToLand(task) && !task.cannotLand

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
