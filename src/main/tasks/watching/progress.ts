import type { Task } from '@shared/model'
import { commitTree } from '../../git/commit-tree'
import { readable } from '../../git/raw-path'
import { isMadeHere, reflogOf } from '../../git/reflog'
import { isAncestor } from '../../git/rev-parse'
import type { Snapshot } from '../../git/snapshot'
import { diffTrees, treeOf } from '../../git/trees'
import { isMidMerge } from '../../git/worktree'
import { resolveBase } from '../checkout'
import { mergeIntoBase } from '../fork-point'
import type { Looks } from '../review/looks'

const MOST_MOVES_READ = 50

export interface Progress extends Pick<Task, 'isInBase' | 'landedTree'> {
  /** What made its landing fail no longer holds. */
  isFailureOver: boolean
  isCheckStale: boolean
}

export const filesOf = ({ tree, head }: Snapshot): string => `${tree} ${head}`

function once<Value>(compute: () => Promise<Value>): () => Promise<Value> {
  let value: Promise<Value> | undefined
  return () => (value ??= compute())
}

/** How far a task's present changes have got. `paths` are those that it has changed since `fork`. */
export async function judgeProgress(
  looks: Looks,
  task: Task,
  root: string,
  { fork, paths }: { fork?: string; paths: string[] },
): Promise<Progress> {
  const { id, landing, checked, landedTree } = task
  const git = looks.git(root, id)
  const now = once(() => looks.snapshot(id, root))
  const base = once(async () => (task.base && fork ? resolveBase(git, root, task.base) : undefined))
  const merged = once(async () => {
    const [{ tree, head }, tip] = [await now(), await base()]
    return tip
      ? mergeIntoBase(git, root, {
          base: tip,
          fork,
          tip: await commitTree(git, root, tree, 'Trial', head ? [head] : []),
        })
      : undefined
  })

  /** The tree that is in the base, if the task's is. */
  async function findInBase(): Promise<string | undefined> {
    if (!fork || isMidMerge(root)) return undefined
    if (paths.length === 0) {
      if (landedTree) return landedTree
      const own = (await reflogOf(git, root, 'HEAD', MOST_MOVES_READ)).find(
        (move) => isMadeHere(move) || move.why === 'muster: landed',
      )
      const hasLanded =
        landing?.state === 'landed' || (own && (await isAncestor(git, root, own.commit, fork)))
      return hasLanded ? treeOf(git, root, fork) : undefined
    }
    const tip = await base()
    if (!tip || tip === fork) return undefined
    const moved = new Set((await diffTrees(git, root, fork, tip)).map(({ path }) => readable(path)))
    if (!paths.every((path) => moved.has(path))) return undefined
    const [{ tree }, trial] = [await now(), await merged()]
    // Once it has been there, a later change of the same lines is somebody else's matter.
    const isThere = trial?.isClean ? trial.tree === (await treeOf(git, root, tip)) : tree === landedTree
    return isThere ? tree : undefined
  }

  async function isFailureOver(): Promise<boolean> {
    if (landing?.state !== 'failed') return false
    if (landing.failure === 'conflict') return !isMidMerge(root) && (await merged())?.isClean === true
    return landing.files !== undefined && landing.files !== filesOf(await now())
  }

  const inBase = await findInBase()
  return {
    isInBase: inBase ? true : undefined,
    landedTree: inBase ?? landedTree,
    isFailureOver: await isFailureOver(),
    isCheckStale: checked?.tree !== undefined && checked.tree !== (await now()).tree,
  }
}
