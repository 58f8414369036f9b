import type { Task } from '@shared/model'
import { commitTree } from '../../git/commit-tree'
import { countLacking } from '../../git/history'
import { isMadeHere, reflogOf } from '../../git/reflog'
import { isAncestor } from '../../git/rev-parse'
import type { Snapshot } from '../../git/snapshot'
import { treeOf } from '../../git/trees'
import { isMidMerge } from '../../git/worktree'
import { mergeIntoBase, targetOf } from '../fork-point'
import type { Footing } from '../fork-point'
import type { Looks } from '../review/looks'
import { findArrival } from '../upstream/arrival'
import type { Arrival } from '../upstream/arrival'
import { findHolder, headsOf, whyNotLocal } from '../upstream/base'
import { findInBase } from '../upstream/in-base'

const MOST_MOVES_READ = 50

export interface Progress extends Pick<
  Task,
  'isInBase' | 'landedIn' | 'landedTree' | 'landedAs' | 'behind' | 'cannotLand'
> {
  arrival?: Arrival
  /** What made its landing fail no longer holds. */
  isFailureOver: boolean
  isCheckStale: boolean
}

export const filesOf = ({ tree, head }: Snapshot): string => `${tree} ${head}`

function once<Value>(compute: () => Promise<Value>): () => Promise<Value> {
  let value: Promise<Value> | undefined
  return () => (value ??= compute())
}

/** How far a task's present changes have got. `paths` are those that it has changed since its fork point. */
export async function judgeProgress(
  looks: Looks,
  task: Task,
  root: string,
  { footing, paths, head }: { footing?: Footing; paths: string[]; head?: string },
): Promise<Progress> {
  const { id, landing, checked, landedTree } = task
  const git = looks.git(root, id)
  const now = once(() => looks.snapshot(id, root))
  const tip = once(async () => {
    const { tree, head: parent } = await now()
    return commitTree(git, root, tree, 'Trial', parent ? [parent] : [])
  })
  let filesLandedAs: string | undefined

  async function mergesCleanly({ base, fork }: Footing): Promise<boolean> {
    for (const { commit } of headsOf(base))
      if (!(await mergeIntoBase(git, root, { base: commit, fork, tip: await tip() })).isClean) return false
    return true
  }

  async function countBehind(own: Footing): Promise<number | undefined> {
    const { commit } = (await targetOf(git, root, own)) ?? own.base.newest
    if (commit === own.fork) return undefined
    const count = await countLacking(git, root, [commit], ['HEAD'])
    return count > 0 || own.isAstray ? count : undefined
  }

  /** The tree that is in the base, if the task's is. */
  async function findLandedTree(): Promise<string | undefined> {
    if (!footing || isMidMerge(root)) return undefined
    const { fork, base } = footing
    if (paths.length === 0) {
      if (landedTree) return landedTree
      const own = (await reflogOf(git, root, 'HEAD', MOST_MOVES_READ)).find(
        (move) => isMadeHere(move) || move.why === 'muster: landed',
      )
      const hasLanded =
        landing?.state === 'landed' ||
        (task.pull?.state === 'merged' && (await isAncestor(git, root, task.pull.head, fork))) ||
        (own && (await isAncestor(git, root, own.commit, fork)))
      return hasLanded ? treeOf(git, root, fork) : undefined
    }
    filesLandedAs = await findInBase(git, root, { fork, paths, tip }, base)
    if (filesLandedAs) return (await now()).tree
    // Once it has been there, a later change of the same lines is somebody else's matter.
    const wasThere = landedTree !== undefined && landedTree === (await now()).tree
    return wasThere && !(await mergesCleanly(footing)) ? landedTree : undefined
  }

  async function remoteHolderOf({ base, needs }: Footing): Promise<string | undefined> {
    if (base.tips.length === 1) return undefined
    const holder = await findHolder(git, root, base.tips, filesLandedAs ? [filesLandedAs] : needs)
    return holder === base.local ? undefined : holder?.name
  }

  async function isFailureOver(): Promise<boolean> {
    if (landing?.state !== 'failed') return false
    if (landing.failure === 'conflict')
      return !isMidMerge(root) && footing !== undefined && mergesCleanly(footing)
    return landing.files !== undefined && landing.files !== filesOf(await now())
  }

  async function arrivalOn(own: Footing): Promise<Arrival | undefined> {
    if (isMidMerge(root) || headsOf(own.base).every(({ commit }) => commit === own.fork)) return undefined
    return head ? findArrival(git, root, task, { ...own, head }) : undefined
  }

  const inBase = await findLandedTree()
  return {
    arrival: footing && (await arrivalOn(footing)),
    behind: footing && (await countBehind(footing)),
    cannotLand: footing && !footing.base.local ? whyNotLocal(task) : undefined,
    isInBase: inBase ? true : undefined,
    landedIn: inBase && footing && (await remoteHolderOf(footing)),
    landedTree: inBase ?? landedTree,
    landedAs: inBase && inBase !== landedTree ? (filesLandedAs ?? footing?.fork) : task.landedAs,
    isFailureOver: await isFailureOver(),
    isCheckStale: checked?.tree !== undefined && checked.tree !== (await now()).tree,
  }
}
