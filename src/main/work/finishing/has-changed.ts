import type { Task } from '@shared/model'
import type { Checkpoints } from '../../tasks/review/checkpoints'
import type { Looks } from '../../tasks/review/looks'
import type { Finishing } from '../steps/finish'

/** Whether a stretch of an agent's work has changed any file. Where it cannot be told, the landing or the check finds out why. */
export async function hasChanged(
  { checkpoints, looks }: { checkpoints: Checkpoints; looks: Looks },
  { id: taskId, changes, isInBase }: Task,
  { since, isCarriedOn }: Finishing,
): Promise<boolean> {
  if (changes?.files === 0 || isInBase) return false
  await checkpoints.settled(taskId)
  const ofTurns = checkpoints
    .list(taskId)
    .filter(({ kind, approximate }) => kind.endsWith('-turn') && !approximate)
  const first = ofTurns.find(({ at }) => at >= since)
  const start = isCarriedOn
    ? ofTurns.slice(0, 1).find(({ kind }) => kind === 'before-turn')
    : first?.kind === 'before-turn'
      ? first
      : ofTurns.findLast(({ at }) => at < since)
  return !start || start.tree !== (await looks.snapshot(taskId).catch(() => undefined))?.tree
}
