import { readdirSync } from 'node:fs'
import type { Task } from '@shared/model'
import { plural } from '@shared/text'
import type { Git } from '../../git/git'
import { countLacking } from '../../git/history'
import { resolveCommit } from '../../git/rev-parse'
import { QUIETLY } from '../../git/snapshot'
import type { Store } from '../../store/store'
import { findCheckout } from '../checkout'
import { readBase } from '../upstream/base'
import type { Based } from '../upstream/base'

/** What `notesOnStart` says is no longer so once the task has moved on. */
export const withoutStartNotes = (warnings: string[]): string[] =>
  warnings.filter((text) => !/(^| have diverged\. )It starts from |, this task follows\.$/.test(text))

async function notesOnParent(git: Git, store: Store, parentId: string): Promise<string[]> {
  const parent = store.tasks.find(parentId)
  const root = parent && findCheckout(store, parent)
  if (!root) return []
  const { text } = await git(root, ['status', '--porcelain'])
  return text
    ? [
        `"${parent.title}" has uncommitted work, which this task lacks. Once that is committed, this task follows.`,
      ]
    : []
}

/** Says what a new task lacks. `problem` is why its base could not be fetched. */
export async function notesOnStart(
  git: Git,
  store: Store,
  cwd: string,
  task: Based,
  problem: string | undefined,
): Promise<string[]> {
  if (task.onTaskId) return notesOnParent(git, store, task.onTaskId)
  const notes = problem ? [`It starts from ${task.base} as last fetched. ${problem}`] : []
  const base = await readBase(git, cwd, task)
  for (const { name, commit } of base?.diverged ?? []) {
    const { name: own = '', commit: start = '' } = base?.newest ?? {}
    const lacking = plural(await countLacking(git, cwd, [commit], [start]), 'commit')
    notes.push(`${own} and ${name} have diverged. It starts from ${own}, without ${lacking} of ${name}.`)
  }
  return notes
}

/** Moves a task that has no files yet on to what has been fetched since it was made. */
export async function moveToNewest(git: Git, task: Task, worktree: string): Promise<string | undefined> {
  if (readdirSync(worktree).some((name) => name !== '.git')) return task.fork
  const [from, to] = [
    await resolveCommit(git, worktree, 'HEAD'),
    (await readBase(git, worktree, task))?.newest.commit,
  ]
  if (!from || !to || from === to || from !== task.fork) return task.fork
  await git(worktree, [...QUIETLY, 'update-ref', '-m', 'muster: caught up', 'HEAD', to, from])
  return to
}
