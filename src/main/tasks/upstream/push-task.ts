import { MusterError } from '@shared/errors'
import { plural, quotePosix } from '@shared/text'
import { currentBranch } from '../../git/branches'
import { withOptions } from '../../git/git'
import { countLacking } from '../../git/history'
import { reflogOf } from '../../git/reflog'
import { chooseRemote, readRemotes, trackingRef } from '../../git/remotes'
import { resolveCommit } from '../../git/rev-parse'
import { RemoteMoved, fetchBranches, pushCommit } from '../../git/transfer'
import { checkoutOf, refuseIfMidMerge } from '../checkout'
import type { TaskContext } from '../context'
import { refuseIfUnread } from '../unread'

export const MOST_EARLIER_TIPS = 200

/** Never over anybody else's commits: after a rebase it replaces only those that the branch once had. */
export async function pushTask(context: TaskContext, taskId: string, wanted?: string): Promise<void> {
  const { store } = context
  const { root, task } = checkoutOf(store, taskId)
  const { worktree, pull, title, projectId } = task
  const git = withOptions(context.git, { owner: taskId })
  refuseIfMidMerge(task, root)
  const branch = await currentBranch(git, root)
  const commit = await resolveCommit(git, root, 'HEAD')
  if (!branch || !commit || !worktree)
    throw new MusterError('unsupported', `"${title}" has no branch of its own.`)
  if (pull && branch === `pull/${pull.number}`)
    throw new MusterError(
      'unsupported',
      'That pull request comes from a fork, which Muster does not push to.',
    )
  refuseIfUnread(task)
  const remotes = await readRemotes(git, root)
  const remote = chooseRemote(remotes, branch, wanted)

  const push = { remote, branch, commit, project: store.projects.get(projectId).path }
  await pushCommit(git, root, push).catch(async (error: unknown) => {
    if (!(error instanceof RemoteMoved)) throw error
    await fetchBranches(git, root, remote, [branch])
    const over = await resolveCommit(git, root, trackingRef(remote, branch))
    if (!over) throw error
    const isBase =
      branch === store.projects.get(projectId).defaultBranch ||
      store.tasks.of(projectId).some(({ base, onTaskId }) => base === branch && !onTaskId)
    const earlier = isBase ? [] : await reflogOf(git, root, `refs/heads/${branch}`, MOST_EARLIER_TIPS)
    const unseen = await countLacking(git, root, [over], [commit, ...earlier.map((move) => move.commit)])
    if (unseen > 0)
      throw new MusterError(
        'conflict',
        `${remote}/${branch} has ${plural(unseen, 'commit')} that "${title}" lacks, so nothing was pushed. ` +
          `Run "git pull --rebase ${quotePosix(remote)} ${quotePosix(branch)}" in the task, or ask its agent to, and push again.`,
      )
    await pushCommit(git, root, { ...push, over })
  })
  if (!remotes.isTracking(branch)) {
    await git(root, ['config', `branch.${branch}.remote`, remote])
    await git(root, ['config', '--replace-all', `branch.${branch}.merge`, `refs/heads/${branch}`])
  }
  store.timeline.add(taskId, 'base', `Pushed ${commit.slice(0, 7)} to ${remote}/${branch}.`)
}
