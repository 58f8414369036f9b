// Finds the pull requests that were opened for tasks' branches outside Muster.
import { z } from 'zod'
import type { Task } from '@shared/model'
import type { Git } from '../../git/git'
import { reflogOf } from '../../git/reflog'
import { readRemotes } from '../../git/remotes'
import { resolveCommit } from '../../git/rev-parse'
import { maybe, maybeText } from '../../providers/actions'
import { inBatches, nodesOf } from './gh'
import type { Gh } from './gh'
import type { Network } from './repositories'

const BRANCHES_AT_ONCE = 20

const candidateSchema = z.object({
  number: z.number(),
  closedAt: maybeText,
  headRepository: maybe(z.object({ id: z.string() })),
  commits: nodesOf(z.object({ commit: z.object({ oid: z.string() }) })),
})
type Candidate = z.infer<typeof candidateSchema>

const candidatesFor = (variable: string): string => `
  ${variable}: pullRequests(headRefName: $${variable}, first: 10, orderBy: { field: CREATED_AT, direction: DESC }) {
    nodes { number closedAt headRepository { id } commits(last: 30) { nodes { commit { oid } } } }
  }`

/** Those whose branch has been on a remote, as far as git knows without asking it. */
export async function pushedAmong(git: Git, cwd: string, tasks: Task[]): Promise<Task[]> {
  if (tasks.length === 0) return []
  const patterns = tasks.map(({ branch }) => `refs/remotes/*/${branch}`)
  const [{ isTracking }, { text }] = await Promise.all([
    readRemotes(git, cwd),
    git(cwd, ['for-each-ref', '--format=%(refname:lstrip=3)', ...patterns]),
  ])
  const pushed = new Set(text.split('\n'))
  return tasks.filter(({ branch }) => branch && (pushed.has(branch) || isTracking(branch)))
}

/**
 * A branch's name proves nothing: a stranger's fork, a colleague and an earlier task can all have used it. So a
 * pull request must come from one of the project's repositories, and hold a commit that the branch has been at.
 */
async function chooseOwn(
  git: Git,
  network: Network,
  task: Task,
  all: Candidate[],
): Promise<Candidate | undefined> {
  const { base, remotes } = network
  const own = new Set([base.id, ...remotes.map(({ repository }) => repository.id)])
  const candidates = all.filter(
    ({ number, closedAt, headRepository }) =>
      own.has(headRepository?.id ?? '') &&
      (!closedAt || (Date.parse(closedAt) > task.createdAt && number >= (task.pull?.number ?? 0))),
  )
  if (candidates.length === 0) return undefined
  const ref = `refs/heads/${task.branch}`
  const moves = await reflogOf(git, base.cwd, ref)
  const tips = new Set([await resolveCommit(git, base.cwd, ref), ...moves.map(({ commit }) => commit)])
  const related = candidates.filter(({ commits }) => commits.some(({ commit }) => tips.has(commit.oid)))
  const open = related.find(({ closedAt }) => !closedAt)
  if (open) return open
  // Somebody may have rebased it on GitHub, which leaves no commit in common.
  const { isTracking, targetOf } = await readRemotes(git, base.cwd)
  const branch = task.branch ?? ''
  const pushedTo = remotes.find(
    ({ remote, isForPush }) => isForPush && remote === targetOf(branch),
  )?.repository
  const rebased = candidates.find(
    ({ closedAt, headRepository }) => !closedAt && headRepository?.id === pushedTo?.id,
  )
  return (isTracking(branch) ? rebased : undefined) ?? related[0]
}

/** The number of each task's pull request, by task id. It costs one request for twenty tasks, however busy the repository is. */
export async function discoverPulls(
  git: Git,
  gh: Gh,
  network: Network,
  tasks: Task[],
): Promise<Map<string, number>> {
  const numbers = new Map<string, number>()
  for (const batch of inBatches(tasks, BRANCHES_AT_ONCE)) {
    const texts = Object.fromEntries(batch.map(({ branch }, index) => [`b${index}`, branch ?? '']))
    const answer = await gh.repository(
      network.base,
      { fields: Object.keys(texts).map(candidatesFor).join('\n'), texts },
      z.record(z.string(), nodesOf(candidateSchema)),
    )
    for (const [index, task] of batch.entries()) {
      const found = await chooseOwn(git, network, task, answer[`b${index}`] ?? [])
      if (found) numbers.set(task.id, found.number)
    }
  }
  return numbers
}
