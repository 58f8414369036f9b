import { z } from 'zod'
import type { Pull, PullDetails } from '@shared/review'
import { maybeText } from '../../providers/actions'

/** A deleted account has no name. */
export const authorSchema = z.object({ login: z.string() }).catch({ login: 'ghost' })

/** A check run has a name, a status and a conclusion, and an older commit status a context and a state. */
const checkSchema = z.object({
  name: maybeText,
  context: maybeText,
  status: maybeText,
  conclusion: maybeText,
  state: maybeText,
  detailsUrl: maybeText,
  targetUrl: maybeText,
})

export const ghPullSchema = z.object({
  number: z.number(),
  url: z.string(),
  state: z.string(),
  isDraft: z.boolean(),
  isCrossRepository: z.boolean(),
  headRefName: z.string(),
  headRefOid: z.string(),
  headRepositoryOwner: authorSchema,
  mergeable: maybeText,
  reviewDecision: maybeText,
  statusCheckRollup: z.array(checkSchema).catch([]),
})
export type GhPull = z.infer<typeof ghPullSchema>

const REVIEWS: Record<string, Pull['review']> = {
  APPROVED: 'approved',
  CHANGES_REQUESTED: 'changes',
  REVIEW_REQUIRED: 'required',
}

export function checksOf({ statusCheckRollup }: Pick<GhPull, 'statusCheckRollup'>): PullDetails['checks'] {
  return statusCheckRollup.map(({ name, context, status, conclusion, state, detailsUrl, targetUrl }) => {
    const result = state ?? (status === 'COMPLETED' ? conclusion : 'PENDING') ?? ''
    const standing = /^(SUCCESS|NEUTRAL|SKIPPED)$/.test(result)
      ? 'passing'
      : /^(PENDING|EXPECTED)$/.test(result)
        ? 'pending'
        : 'failing'
    return { name: name ?? context ?? 'Check', state: standing, url: detailsUrl || targetUrl || undefined }
  })
}

export function pullOf(pull: GhPull): Pull {
  const states = checksOf(pull).map(({ state }) => state)
  return {
    number: pull.number,
    url: pull.url,
    state:
      pull.state === 'MERGED'
        ? 'merged'
        : pull.state === 'CLOSED'
          ? 'closed'
          : pull.isDraft
            ? 'draft'
            : 'open',
    checks: (['failing', 'pending', 'passing'] as const).find((worst) => states.includes(worst)) ?? 'none',
    review: REVIEWS[pull.reviewDecision ?? ''] ?? 'none',
    hasConflicts: pull.mergeable === 'CONFLICTING',
    head: pull.headRefOid,
  }
}

export const isOpen = (pull: Pull | undefined): boolean => pull?.state === 'open' || pull?.state === 'draft'
