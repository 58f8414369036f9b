import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import { someOf } from '@shared/text'
import type { Git } from '../../git/git'
import { raw, readable, touching } from '../../git/raw-path'
import type { Snapshot } from '../../git/snapshot'
import { diffTrees } from '../../git/trees'
import { checkoutOf } from '../checkout'
import type { TaskContext } from '../context'
import { bringForward } from './bring-forward'
import type { Moment } from './bring-forward'
import type { Looks } from './looks'

const NAMED = 5

/** A task's files as they are, and a git that can also read what was shown of them. */
export interface Scene {
  task: Task
  root: string
  git: Git
  now: Snapshot
}

/**
 * An action takes exactly what the review showed. `shown` is the `to` of a `review.changes`. With its `head`, what the
 * task has gained from its base since then is no difference. The scene's git must be able to read the task's looks.
 */
export async function refuseIfNotAsShown(scratchFolder: string, scene: Scene, shown: Moment): Promise<void> {
  const { git, root, now } = scene
  if (now.tree === shown.tree) return
  // These were named, without their content.
  const isLeftOut = touching(now.leftOut.map((path) => raw(path.replace(/\/$/, ''))))
  // An old look's objects are gone, and then the files cannot be named.
  const changed = await bringForward({ git, scratchFolder }, { ...scene, head: now.head }, shown)
    .then(({ tree }) => diffTrees(git, root, tree, now.tree))
    .then((changes) => changes.flatMap(({ path }) => (isLeftOut(path) ? [] : readable(path))))
    .catch(() => undefined)
  if (changed?.length === 0) return
  throw new MusterError(
    'conflict',
    `${changed ? someOf(changed, NAMED) : 'Its files'} changed after the review was shown. Look again first.`,
    { cause: 'changed' },
  )
}

/** For an action that takes the files later: refuses now if it must, and gives what to compare them with then. */
export async function momentShown(
  context: TaskContext,
  looks: Looks,
  taskId: string,
  tree: string,
): Promise<Moment> {
  const { task, root } = checkoutOf(context.store, taskId)
  const now = await looks.snapshot(taskId)
  await refuseIfNotAsShown(context.scratchFolder, { task, root, now, git: looks.git(root, taskId) }, { tree })
  return { tree: now.tree, head: now.head }
}
