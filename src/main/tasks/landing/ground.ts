import { MusterError, detailsOf, messageOf } from '@shared/errors'
import type { Task } from '@shared/model'
import { currentBranch } from '../../git/branches'
import { withOptions } from '../../git/git'
import type { Git } from '../../git/git'
import { trialMerge, withoutSide } from '../../git/merge-tree'
import { readable, touching } from '../../git/raw-path'
import { trackingRef } from '../../git/remotes'
import { resolveCommit } from '../../git/rev-parse'
import { FETCH_TIMEOUT_MS, fetchBranches } from '../../git/transfer'
import { diffTrees } from '../../git/trees'
import { readFooting } from '../fork-point'
import { findHolder, readBase, whyNotLocal } from '../upstream/base'
import type { Tip } from '../upstream/base'
import { mergeTips } from '../upstream/merge-tips'
import { conflictIn } from './setback'

interface Site {
  git: Git
  task: Task
  root: string
  project: string
  /** The task's files, as a commit. */
  work: string
  remote?: string
}

/** What a landing builds on. `from` and `commit` are absent for a branch that has no commit yet. */
export interface Ground {
  /** Where the local branch is now. */
  from?: string
  commit?: string
  note?: string
}

async function fetchTarget({ git, root, remote }: Site, branch: string): Promise<Tip[]> {
  const limited = withOptions(git, { timeoutMs: FETCH_TIMEOUT_MS })
  if (!remote) return []
  const lacking = await fetchBranches(limited, root, remote, [branch]).catch((error: unknown) => {
    const message = `${remote} could not be fetched. Try again later, or land without a push.`
    throw new MusterError('failed', message, { output: detailsOf(error).output ?? messageOf(error) })
  })
  if (lacking.length > 0) return []
  const ref = trackingRef(remote, branch)
  const commit = await resolveCommit(git, root, ref)
  return commit ? [{ name: `${remote}/${branch}`, ref, commit }] : []
}

/** It would otherwise land, and the base could then not be pushed. */
async function refuseIfAtOdds({ git, root, work }: Site, fork: string, { name, commit }: Tip): Promise<void> {
  const isOwn = touching((await diffTrees(git, root, fork, work)).map(({ path }) => readable(path)))
  const paths = (await trialMerge(git, root, commit, work)).paths.map(withoutSide).filter(isOwn)
  if (paths.length > 0) throw conflictIn(name, paths)
}

/**
 * A base that is merely behind is brought up to date. One that has diverged from a remote is merged with it only if
 * it is to be pushed there, or if the task builds on that remote's commits.
 */
export async function findGround(site: Site): Promise<Ground> {
  const { git, task, root, project, work } = site
  const branch = task.base ?? ''
  const targets = await fetchTarget(site, branch)
  const base = await readBase(git, root, task)
  if (!base?.local && (await currentBranch(git, project)) !== branch)
    throw new MusterError(
      'unsupported',
      base ? whyNotLocal(task) : `Its base, ${branch}, is gone. Change its base.`,
    )
  if (!base) return { commit: targets[0]?.commit }

  const { local, newest, diverged } = base
  // What the remote has besides may be what that task has rebased or dropped.
  for (const { name, commit } of task.onTaskId ? targets : [])
    if (!(await findHolder(git, root, [newest], [commit])))
      throw new MusterError(
        'conflict',
        `${name} has commits that ${branch} lacks. Push that task first, or land without a push.`,
      )
  const footing = diverged.length > 0 ? await readFooting(git, root, task, work) : undefined
  const isEnough = !footing || (await findHolder(git, root, [newest], footing.needs))
  const joining = [...(isEnough ? [] : diverged), ...targets]
  const commit = await mergeTips(git, root, branch, newest.commit, joining)
  if (footing)
    for (const tip of diverged)
      if (!joining.some(({ ref }) => ref === tip.ref)) await refuseIfAtOdds(site, footing.fork, tip)

  const reached = [newest, ...joining].find((tip) => tip.commit === commit)
  const note = !reached
    ? `${[...new Set(joining.map(({ name }) => name))].join(' and ')} was merged into ${branch} first.`
    : reached === local
      ? undefined
      : `${branch} was brought up to ${reached.name} first.`
  return { from: local?.commit, commit, note }
}
