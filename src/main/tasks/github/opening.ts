// Where a task's pull request would go and what it would carry, and the request that opens it.
import { z } from 'zod'
import type { Params, Result } from '@shared/contract'
import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import type { Git } from '../../git/git'
import { splitRemoteBranch } from '../../git/remotes'
import { resolveCommit } from '../../git/rev-parse'
import { fetchRefs } from '../../git/transfer'
import { carriedCommits } from './commits'
import { slugOf } from './gh'
import type { Gh } from './gh'
import { closing, referenceTo } from './issue-link'
import { PULL_FIELDS, answerSchema, withAllChecks } from './pulls'
import type { GhPull } from './pulls'
import { pushRemoteOf, sourceOf } from './repositories'
import type { Network } from './repositories'

const CREATE = `mutation($input: CreatePullRequestInput!) {
  createPullRequest(input: $input) { pullRequest { ${PULL_FIELDS} } }
}`

const tipSchema = z.object({ target: z.object({ oid: z.string() }) }).nullable()

interface Opening {
  git: Git
  gh: Gh
  network: Network
  task: Task
}

/** What GitHub may call a base, likeliest first: `origin/main` is `main` there, and a local `master` may follow `main`. */
export async function namesOf(
  git: Git,
  { base: { cwd }, remotes }: Network,
  base: string,
): Promise<string[]> {
  if (await resolveCommit(git, cwd, `refs/heads/${base}`)) {
    const { text } = await git(cwd, ['config', '--get', `branch.${base}.merge`], { allow: [1] })
    return text ? [base, text.replace(/^refs\/heads\//, '')] : [base]
  }
  const names = remotes.map(({ remote }) => remote)
  return [splitRemoteBranch(names, base)?.[1] ?? base]
}

async function findTarget({ git, gh, network, task }: Opening): Promise<{ name: string; tip: string }> {
  const names = await namesOf(git, network, task.base ?? '')
  for (const name of new Set(names)) {
    const { ref } = await gh.repository(
      network.base,
      { fields: 'ref(qualifiedName: $ref) { target { oid } }', texts: { ref: `refs/heads/${name}` } },
      z.object({ ref: tipSchema }),
    )
    if (ref) return { name, tip: ref.target.oid }
  }
  throw new MusterError(
    'not_found',
    `${slugOf(network.base)} has no branch ${names[0]} for the pull request to go into. Push that branch there first.`,
  )
}

export async function previewPull(opening: Opening): Promise<Result<'github.previewPull'>> {
  const { git, network, task } = opening
  const { branch, base, title } = task
  if (!branch || !base || !task.worktree)
    throw new MusterError('unsupported', `"${title}" has no branch of its own.`)
  const { cwd } = network.base
  const { name, tip } = await findTarget(opening)
  if (!(await resolveCommit(git, cwd, tip)))
    await fetchRefs(git, cwd, sourceOf(network), [`refs/heads/${name}`])
  return {
    repository: slugOf(network.base),
    base: name,
    issue: referenceTo(task.issue, network.base),
    carried: await carriedCommits(git, cwd, { branch, base, published: tip }),
  }
}

/** `gh pr create` names a fork by its owner, which does not work for an organisation's. Its id always does. */
export async function createPull(
  { git, gh, network, task }: Opening,
  baseRefName: string,
  { title, body = '', draft = false, closesIssue = true }: Params<'github.openPull'>,
): Promise<GhPull> {
  const { base } = network
  const { repository: head } = await pushRemoteOf(git, network, task.branch ?? '')
  const input = {
    repositoryId: base.id,
    baseRefName,
    headRefName: task.branch,
    title,
    body: closesIssue ? closing(body, task.issue, base) : body,
    draft,
    ...(head.id !== base.id && {
      headRepositoryId: head.id,
      headRefName: `${head.owner}:${task.branch}`,
      // Only a person's fork can let the maintainers push.
      maintainerCanModify: !head.isInOrganization,
    }),
  }
  const { createPullRequest } = await gh.graphql(
    base,
    { query: CREATE, variables: { input } },
    z.object({ createPullRequest: z.object({ pullRequest: answerSchema }) }),
  )
  return withAllChecks(gh, base, createPullRequest.pullRequest)
}
