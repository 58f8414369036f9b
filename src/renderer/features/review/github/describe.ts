import type { Task } from '@shared/model'
import type { Pull } from '@shared/review'
import type { Look } from '@/ui/StateIcon'

const PULL_STATES: Record<Pull['state'], string> = {
  open: 'Open',
  draft: 'Draft',
  merged: 'Merged',
  closed: 'Closed',
}

export const CHECKS: Record<Pull['checks'], { look: Look; word: string }> = {
  none: { look: 'idle', word: 'No checks' },
  pending: { look: 'busy', word: 'Checks running' },
  passing: { look: 'done', word: 'Checks passed' },
  failing: { look: 'failed', word: 'Checks failed' },
}

export const REVIEWS: Record<Pull['review'], { look: Look; word: string }> = {
  none: { look: 'idle', word: 'No review' },
  required: { look: 'waiting', word: 'Review required' },
  approved: { look: 'done', word: 'Approved' },
  changes: { look: 'failed', word: 'Changes requested' },
}

const MERGING: Record<NonNullable<Pull['merging']>, string> = {
  queued: 'In the merge queue',
  automatic: 'Merges when ready',
}

export const OBSTACLES: Record<NonNullable<Pull['obstacle']>, string> = {
  blocked: 'Blocked by branch rules',
  behind: 'Must be updated from its base',
}

export const stateOf = ({ state, merging }: Pull): string => (merging ? MERGING[merging] : PULL_STATES[state])

export const hasOpenPull = ({ pull }: Task): boolean => pull?.state === 'open' || pull?.state === 'draft'

export function mergeRefusal({ state, merging }: Pull): string | undefined {
  if (state === 'draft') return 'It is still a draft.'
  return merging === 'queued' ? 'It is already in the merge queue.' : undefined
}

/** What speaks against merging it. */
export function doubtsAbout({ checks, review, hasConflicts, obstacle }: Pull): string[] {
  return [
    ...(checks === 'failing' || checks === 'pending' ? [CHECKS[checks].word] : []),
    ...(review === 'changes' || review === 'required' ? [REVIEWS[review].word] : []),
    ...(hasConflicts ? ['Conflicts with its base'] : []),
    ...(obstacle ? [OBSTACLES[obstacle]] : []),
  ]
}
