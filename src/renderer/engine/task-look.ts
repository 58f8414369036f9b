// How a task's stage is shown. The engine alone decides what it is.
import { reasonNow } from '@shared/agents'
import type { Task } from '@shared/model'
import type { Stage } from '@shared/stage'
import { capitalised } from '@shared/text'
import type { Look } from '@/ui/StateIcon'
import { WORDS } from './session-look'
import type { Held } from './store'

export interface Label {
  look: Look
  word: string
}

export const STAGE_LABELS: Record<Stage | 'stale', Label> = {
  'needs-you': { look: 'waiting', word: 'Needs you' },
  working: { look: 'busy', word: 'Working' },
  review: { look: 'review', word: 'To review' },
  idle: { look: 'idle', word: 'Idle' },
  landed: { look: 'landed', word: 'Landed' },
  backlog: { look: 'queued', word: 'Backlog' },
  stale: { look: 'stale', word: WORDS.stale },
}

function waitLabel({ when, isStuck }: Task): Label {
  if (when === 'held') return { look: 'held', word: 'Held' }
  return isStuck ? { look: 'stuck', word: 'Stuck' } : { look: 'queued', word: 'Queued' }
}

export function labelOf(task: Held<Task>): Label {
  const { stage, operation, archived, isStale, isStageUnknown } = task
  if (isStale) return STAGE_LABELS.stale
  if (operation) return { look: 'starting', word: capitalised(operation) }
  if (archived) return { look: 'exited', word: 'Archived' }
  if (stage === 'backlog') return waitLabel(task)
  if (task.isParked) return { look: 'queued', word: 'Waiting' }
  return isStageUnknown ? { look: 'unknown', word: WORDS.unknown } : STAGE_LABELS[stage]
}

export const reasonOf = (task: Held<Task>): string =>
  task.isStale ? 'Its machine is not connected.' : reasonNow(task)

/** Once an agent is at rest, what it said tells more than that it is. */
export const summaryOf = (task: Held<Task>): string =>
  task.isStale
    ? reasonOf(task)
    : ((task.stage === 'review' || task.stage === 'idle') && task.lastReply) || task.reason

/** Seconds matter while someone works or waits. */
export const countsSeconds = ({ stage, isParked }: Task): boolean =>
  (stage === 'working' && !isParked) || stage === 'needs-you'

export const isLanding = ({ landing }: Task): boolean =>
  landing !== undefined && landing.state !== 'landed' && landing.state !== 'failed'
