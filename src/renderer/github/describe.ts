import type { Task } from '@shared/model'
import type { Pull } from '@shared/review'
import type { Look } from '../state/describe'

export const PULL_STATES: Record<Pull['state'], string> = {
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

export const hasOpenPull = ({ pull }: Task): boolean => pull?.state === 'open' || pull?.state === 'draft'

/** What speaks against merging it. */
export function doubtsAbout({ checks, review, hasConflicts }: Pull): string[] {
  return [
    ...(checks === 'failing' || checks === 'pending' ? [CHECKS[checks].word] : []),
    ...(review === 'changes' || review === 'required' ? [REVIEWS[review].word] : []),
    ...(hasConflicts ? ['Conflicts with its base'] : []),
  ]
}
