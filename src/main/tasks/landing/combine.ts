import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import type { Checkpoint, Strategy } from '@shared/review'
import { gitFailure } from '../../git/failure'
import { fields } from '../../git/git'
import type { Git } from '../../git/git'
import { QUIETLY } from '../../git/snapshot'
import { emptyTree, treeOf } from '../../git/trees'
import { forkPoint, mergeIntoBase } from '../fork-point'
import { refuseMarkers } from './fitness'
import { hookedCommit } from './hooked-commit'
import type { Scratch } from './scratch'
import { conflictIn } from './setback'

export interface Combination {
  git: Git
  scratch: Scratch
  task: Task
  project: string
  /** The task's files, and its last commit. */
  work: Checkpoint
  head: string | undefined
  /** Nothing for a branch that has no commit yet. */
  base: string | undefined
  strategy: Strategy
  message?: string
}

async function replay({ git, scratch, task }: Combination, tip: string, onto: string[]): Promise<string> {
  await scratch.checkOut(tip)
  const settings = ['rebase.updateRefs=false', 'rebase.autoSquash=false', 'rerere.enabled=false'].flatMap(
    (setting) => ['-c', setting],
  )
  const { code, stderr } = await git(scratch.path, [...QUIETLY, ...settings, 'rebase', '--quiet', ...onto], {
    allow: [1],
  })
  if (code === 0) return (await git(scratch.path, ['rev-parse', 'HEAD'])).text
  const unmerged = fields(await git(scratch.path, ['diff', '--name-only', '-z', '--diff-filter=U']))
  throw unmerged.length > 0 ? conflictIn(task.base, unmerged) : gitFailure('git rebase failed', stderr)
}

/** Makes the commit that the base is to move to: the base, with the task's own changes and nothing else. */
export async function combine(combination: Combination): Promise<string> {
  const { git, scratch, task, project, work, head, base, strategy, message } = combination
  const root = scratch.source
  const commit = (tree: string, parents: string[], fallback = task.title): Promise<string> =>
    hookedCommit(git, scratch, project, { tree, parents, message: message || fallback })
  const commitWork = async (): Promise<string> =>
    head && work.tree === (await treeOf(git, root, head)) ? head : commit(work.tree, head ? [head] : [])
  if (!base) {
    await refuseMarkers(git, root, await emptyTree(git, root), work.tree)
    return commitWork()
  }

  const fork = await forkPoint(git, root, task, work.commit)
  const merge = async (tip: string): ReturnType<typeof mergeIntoBase> => {
    const merged = await mergeIntoBase(git, root, { base, tip, fork })
    if (!merged.isClean) throw conflictIn(task.base, merged.paths)
    return merged
  }
  const trial = await merge(work.commit)
  if (trial.tree === (await treeOf(git, root, base)))
    throw new MusterError('conflict', `There is nothing to land: ${task.base} already has all of it.`)
  await refuseMarkers(git, root, base, trial.tree)
  if (strategy === 'squash') return commit(trial.tree, [base])

  let tip = await commitWork()
  // A hook may have changed the files.
  const { tree, droppedAt } = tip === head ? trial : await merge(tip)
  if (strategy === 'rebase' || droppedAt) {
    tip = await replay(combination, tip, droppedAt ? ['--onto', base, droppedAt] : [base])
    // A rebase drops what was changed in a merge commit, and one commit can take back what the base has gained.
    if ((await treeOf(git, root, tip)) !== tree)
      throw new MusterError(
        'conflict',
        `Replaying its commits on ${task.base} gives other files than merging them. Land it by squash.`,
      )
  }
  return strategy === 'merge' ? commit(tree, [base, tip], `Merge ${task.branch ?? task.title}`) : tip
}
