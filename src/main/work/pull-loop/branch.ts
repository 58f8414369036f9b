// How a task's branch stands to its pull request's, and to that one's base.
import { hash } from 'node:crypto'
import { MusterError, messageOf } from '@shared/errors'
import type { Task } from '@shared/model'
import { quotePosix } from '@shared/text'
import { currentBranch } from '../../git/branches'
import type { Git } from '../../git/git'
import { countLacking, mergeBases } from '../../git/history'
import { trialMerge, withoutSide } from '../../git/merge-tree'
import { reflogOf } from '../../git/reflog'
import { trackingRef } from '../../git/remotes'
import { isAncestor, resolveCommit } from '../../git/rev-parse'
import { fetchBranches } from '../../git/transfer'
import { slugOf } from '../../tasks/github/gh'
import { fetchRemoteOf, pushRemoteOf } from '../../tasks/github/repositories'
import type { Network } from '../../tasks/github/repositories'
import type { Tip } from '../../tasks/upstream/base'
import { MOST_EARLIER_TIPS } from '../../tasks/upstream/push-task'
import { askToUpdate } from '../asking'
import type { Item, Sight } from './state'

const MOST_PATHS = 100

export interface Scene {
  git: Git
  root: string
  task: Task
  network: Network
}

/** It may well work later, without the user. */
export class Unreachable extends Error {}

/** For a read from GitHub. Being signed out, or having no gh, is for the user to mend. */
export const reach = <Value>(read: Promise<Value>): Promise<Value> =>
  read.catch((error: unknown) => {
    const isLasting = error instanceof MusterError && error.kind !== 'failed' && error.kind !== 'busy'
    throw isLasting ? error : new Unreachable(messageOf(error))
  })

export const isDirty = async ({ git, root }: Scene): Promise<boolean> =>
  (await git(root, ['--no-optional-locks', 'status', '--porcelain', '--untracked-files=normal'])).text !== ''

async function fetchTip({ git, root }: Scene, remote: string, branch: string): Promise<Tip> {
  const [name, ref] = [`${remote}/${branch}`, trackingRef(remote, branch)]
  const lacking = await reach(fetchBranches(git, root, remote, [branch]))
  const commit = lacking.length === 0 && (await resolveCommit(git, root, ref))
  if (!commit) throw new MusterError('not_found', `${remote} has no branch ${branch}.`)
  return { name, ref, commit }
}

export function fetchBase(scene: Scene, base: string): Promise<Tip> {
  const { network } = scene
  const remote = fetchRemoteOf(network, network.base.id)
  if (!remote) throw new MusterError('not_found', `No remote leads to ${slugOf(network.base)}.`)
  return fetchTip(scene, remote, base)
}

/** `proposed` is the branch that the pull request is from. */
export async function refuseOtherBranch({ git, root }: Scene, proposed: string): Promise<void> {
  const branch = await currentBranch(git, root)
  if (branch !== proposed)
    throw new MusterError(
      'conflict',
      `The task is on ${branch ?? 'no branch'}, and its pull request is from ${proposed}.`,
    )
}

/** Fetches the branch. `shared` is the last commit of it that the task is known to have had. */
export async function compareBranch(
  scene: Scene,
  branch: string,
  shared: string | undefined,
): Promise<Sight['branch'] & { remote: string; tip: Tip }> {
  const { git, root, network } = scene
  const { remote } = await pushRemoteOf(git, network, branch)
  const tip = await fetchTip(scene, remote, branch)
  const head = (await resolveCommit(git, root, 'HEAD')) ?? ''
  if (head === tip.commit) return { remote, tip }
  const earlier = await reflogOf(git, root, `refs/heads/${branch}`, MOST_EARLIER_TIPS)
  const held = [head, ...earlier.map(({ commit }) => commit)]
  if ((await countLacking(git, root, [tip.commit], held)) === 0) return { remote, tip, hasUnpushed: true }
  if (await isAncestor(git, root, head, tip.commit)) return { remote, tip, theirs: tip }
  if (shared && (await isAncestor(git, root, shared, tip.commit)))
    return { remote, tip, theirs: tip, hasUnpushed: true }
  // A merge would bring back the commits that they have dropped.
  const command = `git pull --rebase ${quotePosix(remote)} ${quotePosix(branch)}`
  return {
    remote,
    tip,
    rewritten: `${tip.name} and the task have gone apart. Run "${command}" in it, and retry.`,
  }
}

/** It stays the same conflict until the task has taken in more of the other side, or other files are in it. */
export async function conflictWith({ git, root }: Scene, head: string, tip: Tip): Promise<Item | undefined> {
  const merge = await trialMerge(git, root, head, tip.commit)
  if (merge.isClean) return undefined
  const paths = [...new Set(merge.paths.map(withoutSide))].slice(0, MOST_PATHS)
  const forks = await mergeBases(git, root, head, [tip.commit])
  return {
    keys: [hash('sha256', JSON.stringify([tip.name, forks, paths])).slice(0, 16)],
    name: tip.name,
    // The round ends by saying that Muster commits, which it does not in the middle of a merge.
    text: `${askToUpdate(tip.name, paths, [`git merge --no-edit ${quotePosix(tip.name)}`])} Commit that merge yourself.`,
  }
}
