import { MusterError } from '@shared/errors'
import { hooksFolder, settingsFor } from '../../git/hooks'
import { resolveCommit } from '../../git/rev-parse'
import { checkoutOf } from '../checkout'
import type { TaskContext } from '../context'
import type { Checkpoints } from './checkpoints'
import type { Looks } from './looks'

/**
 * Commits everything, as the user would: with their name, hooks and signature. It stages in an index of its own,
 * so that a file that a hook rejects does not stay staged, where ignoring it would no longer help.
 */
export function commitAll(
  { store, operations, git: lastingGit }: TaskContext,
  { checkpoints, looks }: { checkpoints: Checkpoints; looks: Looks },
  taskId: string,
  message: string,
): Promise<string> {
  return operations.run(taskId, { givesWay: true }, async (turn) => {
    const { git } = turn
    const { task, root } = checkoutOf(store, taskId)
    const now = await looks.snapshot(taskId)
    if (now.hasUnmerged)
      throw new MusterError('conflict', `"${task.title}" has conflicts that are not marked as resolved.`)
    const hooks = await hooksFolder(git, root, store.projects.get(task.projectId).path)
    await operations.change(git, root, async (stage, swap) => {
      const env = {
        GIT_INDEX_FILE: stage.index,
        ...settingsFor(root, `${stage.index}.config`, { hooksPath: hooks }),
      }
      await git(task.path, ['add', '--all', '--', '.'], { env })
      if ((await git(task.path, ['diff', '--cached', '--quiet'], { env, allow: [1] })).code === 0)
        throw new MusterError('conflict', 'There is nothing to commit.')
      await checkpoints.recordStaged(turn, root, now)
      const commit = ['commit', '--quiet', '--file=-']
      const moveHead = (): Promise<unknown> => git(task.path, commit, { env, input: message })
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
