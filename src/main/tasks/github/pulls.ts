// Reads pull requests by number.
import { hash } from 'node:crypto'
import { z } from 'zod'
import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import type { Pull } from '@shared/review'
import { maybe, maybeText } from '../../providers/actions'
import type { Store } from '../../store/store'
import { CHECK_PAGE, checkPageSchema, checksOf } from './checks'
import type { GhCheck } from './checks'
import { inBatches, nodesOf, placeOf, slugOf } from './gh'
import type { Gh, Place } from './gh'

const PULLS_AT_ONCE = 10

const rollupSchema = z.object({ statusCheckRollup: z.object({ contexts: checkPageSchema }).nullable() })
export const answerSchema = z.object({
  number: z.number(),
  title: z.string(),
  url: z.url(),
  state: z.string(),
  isDraft: z.boolean(),
  baseRefName: z.string(),
  headRefName: z.string(),
  headRefOid: z.string(),
  headRepository: maybe(z.object({ id: z.string() })),
  mergeCommit: maybe(z.object({ oid: z.string() })),
  mergeable: maybeText,
  mergeStateStatus: maybeText,
  reviewDecision: maybeText,
  isInMergeQueue: z.boolean(),
  isMergeQueueEnabled: z.boolean(),
  autoMergeRequest: maybe(z.object({})),
  totalCommentsCount: z.unknown(),
  reviews: z.unknown(),
  comments: z.unknown(),
  commits: nodesOf(z.object({ commit: rollupSchema })),
})
type Answer = z.infer<typeof answerSchema>
export type GhPull = Omit<Answer, 'commits'> & { checks: GhCheck[] }

export const PULL_FIELDS = `
  number title url state isDraft baseRefName headRefName headRefOid headRepository { id } mergeCommit { oid }
  mergeable mergeStateStatus reviewDecision isInMergeQueue isMergeQueueEnabled autoMergeRequest { enabledAt }
  totalCommentsCount reviews(last: 1) { totalCount } comments(last: 1) { totalCount nodes { databaseId } }
  commits(last: 1) { nodes { commit { statusCheckRollup { contexts(first: 100) { ${CHECK_PAGE} } } } } }`
const MORE_CHECKS = `
  object(expression: $commit) {
    ... on Commit { statusCheckRollup { contexts(first: 100, after: $after) { ${CHECK_PAGE} } } }
  }`

const REVIEWS: Record<string, Pull['review']> = {
  APPROVED: 'approved',
  CHANGES_REQUESTED: 'changes',
  REVIEW_REQUIRED: 'required',
}
const OBSTACLES: Record<string, Pull['obstacle']> = { BLOCKED: 'blocked', BEHIND: 'behind' }

export async function withAllChecks(gh: Gh, place: Place, { commits, ...pull }: Answer): Promise<GhPull> {
  const checks: GhCheck[] = []
  let page = commits[0]?.commit.statusCheckRollup?.contexts
  while (page) {
    checks.push(...page.nodes)
    const { hasNextPage, endCursor: after } = page.pageInfo
    if (!hasNextPage || !after) break
    const texts = { commit: pull.headRefOid, after }
    const { object } = await gh.repository(
      place,
      { fields: MORE_CHECKS, texts },
      z.object({ object: rollupSchema }),
    )
    page = object.statusCheckRollup?.contexts
  }
  return { ...pull, checks }
}

/** Those that exist. Listing a busy repository's pull requests with their checks would time out. */
export async function viewPulls(gh: Gh, place: Place, numbers: number[]): Promise<GhPull[]> {
  const pulls: GhPull[] = []
  for (const batch of inBatches([...new Set(numbers)], PULLS_AT_ONCE)) {
    const fields = batch
      .map((number) => `p${number}: pullRequest(number: ${number}) { ${PULL_FIELDS} }`)
      .join('\n')
    const schema = z.record(z.string(), answerSchema.nullable())
    for (const answer of Object.values(await gh.repository(place, { fields, allowsMissing: true }, schema)))
      if (answer) pulls.push(await withAllChecks(gh, place, answer))
  }
  return pulls
}

export const noSuchPull = (place: Place, number: number): MusterError =>
  new MusterError('not_found', `${slugOf(place)} has no pull request #${number}.`)

export async function viewPull(gh: Gh, place: Place, number: number): Promise<GhPull> {
  const [pull] = await viewPulls(gh, place, [number])
  if (!pull) throw noSuchPull(place, number)
  return pull
}

export function pullOf(pull: GhPull): Pull {
  const states = checksOf(pull.checks).map(({ state }) => state)
  const merging = pull.isInMergeQueue ? 'queued' : pull.autoMergeRequest && 'automatic'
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
    base: pull.baseRefName,
    mergeCommit: pull.mergeCommit?.oid,
    ...(pull.state === 'OPEN' && {
      merging,
      obstacle: pull.isInMergeQueue ? undefined : OBSTACLES[pull.mergeStateStatus ?? ''],
    }),
  }
}

/** Changes with anything that there is to act on. A check that passes while others run is not, and would cost a look each. */
export function markOf(pull: GhPull): string {
  const all = checksOf(pull.checks)
  const isRunning = all.some(({ state }) => state === 'pending')
  const checks = isRunning ? all.filter(({ state }) => state === 'failing') : all
  return hash('sha256', JSON.stringify({ ...pull, isRunning, checks })).slice(0, 16)
}

/** Whether any check has run on a branch's last commit. */
export async function hasChecks(gh: Gh, place: Place, branch: string): Promise<boolean> {
  const fields = 'ref(qualifiedName: $ref) { target { ... on Commit { statusCheckRollup { __typename } } } }'
  const schema = z.object({ ref: maybe(z.object({ target: z.object({ statusCheckRollup: z.object({}) }) })) })
  const { ref } = await gh.repository(place, { fields, texts: { ref: `refs/heads/${branch}` } }, schema)
  return ref !== undefined
}

export const isOpen = (pull: Pull | undefined): boolean => pull?.state === 'open' || pull?.state === 'draft'

export interface Subject {
  task: Task
  pull: Pull
  place: Place
}

/** A task's pull request stays where it is, whatever has become of the project's remotes. */
export function subjectOf(store: Store, taskId: string): Subject {
  const task = store.tasks.get(taskId)
  const { pull } = task
  if (!pull) throw new MusterError('not_found', `"${task.title}" has no pull request.`)
  return { task, pull, place: placeOf(store.projects.get(task.projectId).path, pull.url) }
}
