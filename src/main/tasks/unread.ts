// Somebody else's pull request is theirs to write, hooks and all. None of it runs until the user asks for its set-up.
import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import { withOptions } from '../git/git'
import type { Git } from '../git/git'
import { configEnvironment } from '../git/submodules'
import type { Store } from '../store/store'

const WAY_OUT = 'Read it, then run the task’s set-up to trust it.'
export const UNREAD_WARNING = `This code comes from a fork, so its set-up, hooks and environment are left out. ${WAY_OUT}`

/** The name that such a pull request is fetched under, which outlives its first task. */
const FORK_BRANCH = /(^|\/)pull\/\d+$/

export function startsUnread(
  store: Store,
  { branch, base, onTaskId }: Pick<Task, 'branch' | 'base' | 'onTaskId'>,
): boolean {
  const isFork = (name: string | null): boolean => FORK_BRANCH.test(name ?? '')
  return isFork(branch) || (onTaskId ? Boolean(store.tasks.find(onTaskId)?.isUnread) : isFork(base))
}

/** A git whose processes are the task's. `core.hooksPath` often names a folder of the checkout. */
export const gitOf = (git: Git, { id, isUnread }: Pick<Task, 'id' | 'isUnread'>): Git =>
  withOptions(git, { owner: id, env: isUnread ? configEnvironment({ 'core.hooksPath': '/dev/null' }) : {} })

export function refuseIfUnread({ title, isUnread }: Task): void {
  if (isUnread) throw new MusterError('untrusted', `The code of "${title}" comes from a fork. ${WAY_OUT}`)
}

export function trustCode(store: Store, taskId: string): void {
  const { isUnread, warnings } = store.tasks.get(taskId)
  if (!isUnread) return
  store.tasks.update(taskId, {
    isUnread: undefined,
    warnings: warnings.filter((text) => text !== UNREAD_WARNING),
  })
}
