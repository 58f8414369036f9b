import { join, relative } from 'node:path'
import type { Params } from '@shared/contract'
import { MusterError } from '@shared/errors'
import { GitFailure, hookRefusal } from '../../git/failure'
import { hasCommitHooks, hooksFolder, settingsFor } from '../../git/hooks'
import { placeholdersIn } from '../../git/placeholders'
import { resolveCommit } from '../../git/rev-parse'
import { fillIndex, onIndex } from '../../git/snapshot'
import { checkoutOf } from '../checkout'
import type { TaskContext } from '../context'
import { refuseIfNotAsShown } from './as-shown'
import type { Checkpoints } from './checkpoints'
import type { Looks } from './looks'

/**
 * Commits all that a review shows, as the user would: with their name, hooks and signature. It stages in an index of
 * its own, so that a file that a hook rejects does not stay staged, where ignoring it would no longer help.
 */
export function commitAll(
  { store, operations, scratchFolder, git: lastingGit }: TaskContext,
  { checkpoints, looks }: { checkpoints: Checkpoints; looks: Looks },
  { taskId, message, to }: Params<'review.commit'>,
  signal?: AbortSignal,
): Promise<string> {
  return operations.run(taskId, { givesWay: true, signal }, async (turn) => {
    const { git } = turn
    const { task, root } = checkoutOf(store, taskId)
    if (!message.trim()) throw new MusterError('invalid', 'A commit needs a message.')
    const now = await looks.snapshot(taskId)
    if (now.hasUnmerged)
      throw new MusterError('conflict', `"${task.title}" has conflicts that are not marked as resolved.`)
    const hooks = await hooksFolder(git, root, store.projects.get(task.projectId).path)
    await operations.change(git, root, async (stage, swap) => {
      const env = {
        GIT_INDEX_FILE: stage.index,
        ...settingsFor(root, `${stage.index}.config`, { hooksPath: hooks }),
      }
      // Git's own way keeps the user's guards, such as core.safecrlf. The review's way then takes what that passes over.
      const leftOut = placeholdersIn(task.path).map(
        (name) => `:(exclude,literal)${join(relative(root, task.path), name)}`,
      )
      await git(root, ['add', '--all', '--sparse', '--', ...leftOut], { env })
      const { tree } = await fillIndex(onIndex(git, root, stage.index), root)
      if (to) {
        const scene = { task, root, git: looks.git(root, taskId), now: { ...now, tree } }
        await refuseIfNotAsShown(scratchFolder, scene, { tree: to })
      }
      const compare = ['diff', '--cached', '--quiet', '--no-ext-diff', '--ignore-submodules=none']
      if ((await git(root, compare, { env, allow: [1] })).code === 0)
        throw new MusterError('conflict', 'There is nothing to commit.')
      await checkpoints.recordStaged(turn, root, now)
      const moveHead = (): Promise<unknown> =>
        git(root, ['commit', '--quiet', '--file=-'], { env, input: message }).catch(
          async (error: unknown) => {
            // Git's own failures end with 128.
            const isRefused =
              error instanceof GitFailure && error.exitCode === 1 && (await hasCommitHooks(git, root, hooks))
            throw isRefused ? hookRefusal(error.details.output) : error
          },
        )
      await swap({ moves: [], folders: [] }, { ref: 'HEAD', from: now.head, moveHead })
    })
    const commit = (await resolveCommit(lastingGit, root, 'HEAD')) ?? ''
    store.timeline.add(
      taskId,
      'commit',
      `Committed as ${commit.slice(0, 7)}: ${message.trim().split('\n')[0]}`,
    )
    return commit
  })
}
