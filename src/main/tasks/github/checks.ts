// The checks of a pull request's last commit.
import { z } from 'zod'
import type { PullDetails } from '@shared/review'
import { maybe, maybeNumber, maybeText } from '../../providers/actions'

/** A check run has a name, a status and a conclusion, and an older commit status a context and a state. */
const checkSchema = z.object({
  databaseId: maybeNumber,
  name: maybeText,
  context: maybeText,
  status: maybeText,
  conclusion: maybeText,
  state: maybeText,
  detailsUrl: maybeText,
  targetUrl: maybeText,
  checkSuite: maybe(
    z.object({ workflowRun: z.object({ event: z.string(), workflow: z.object({ name: z.string() }) }) }),
  ),
})
export type GhCheck = z.infer<typeof checkSchema>

export const checkPageSchema = z.object({
  nodes: z.array(checkSchema.nullable()).transform((nodes) => nodes.filter((node) => node !== null)),
  pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: maybeText }),
})

export const CHECK_PAGE = `
  nodes {
    ... on CheckRun {
      databaseId name status conclusion detailsUrl checkSuite { workflowRun { event workflow { name } } }
    }
    ... on StatusContext { context state targetUrl }
  }
  pageInfo { hasNextPage endCursor }`

/** GitHub also lists the runs that a later one has replaced. They are told apart by id, as a queued run has no time yet. */
function newestOf(checks: GhCheck[]): GhCheck[] {
  const newest = new Map<string, GhCheck>()
  for (const check of checks) {
    const { name, context, checkSuite, databaseId = 0 } = check
    const key = JSON.stringify([name, context, checkSuite])
    if (databaseId >= (newest.get(key)?.databaseId ?? 0)) newest.set(key, check)
  }
  return [...newest.values()]
}

export type Check = PullDetails['checks'][number] & {
  /** In GitHub's own word, such as `SUCCESS` or `CANCELLED`. */
  result: string
}

export function checksOf(checks: GhCheck[]): Check[] {
  return newestOf(checks).map(({ name, context, status, conclusion, state, detailsUrl, targetUrl }) => {
    const result = state ?? (status === 'COMPLETED' ? conclusion : 'PENDING') ?? ''
    const standing = /^(SUCCESS|NEUTRAL|SKIPPED)$/.test(result)
      ? 'passing'
      : /^(PENDING|EXPECTED|STALE)$/.test(result)
        ? 'pending'
        : 'failing'
    return {
      name: name ?? context ?? 'Check',
      state: standing,
      result,
      url: detailsUrl || targetUrl || undefined,
    }
  })
}
