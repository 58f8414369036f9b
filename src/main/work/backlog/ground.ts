import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import type { TaskContext } from '../../tasks/context'
import { findHolder, readBase } from '../../tasks/upstream/base'
import { findCommitInBase } from '../../tasks/upstream/in-base'

/** What a task has waited for may have landed on another branch, or have been reset away since. */
export async function refuseIfBaseLacks({ store, git }: TaskContext, task: Task): Promise<void> {
  const needed = (task.dependencies ?? []).flatMap(({ title, commit }) => (commit ? { title, commit } : []))
  const { path } = store.projects.get(task.projectId)
  const base = needed.length > 0 ? await readBase(git, path, task) : undefined
  if (!base) return
  const { newest, diverged } = base
  for (const { title, commit } of needed) {
    // A rebase of the base keeps the changes, under other commits.
    if (await findCommitInBase(git, path, commit, { newest, tips: [newest], diverged: [] })) continue
    const holder = await findHolder(git, path, diverged, [commit])
    throw new MusterError(
      'conflict',
      holder
        ? `"${title}" has landed on ${holder.name}, from which ${newest.name} has diverged. Update ${newest.name} first.`
        : `${newest.name} does not hold the work of "${title}". Change this task’s base, or what it waits for.`,
    )
  }
}
