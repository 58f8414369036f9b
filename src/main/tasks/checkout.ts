import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isAgent, isAtWork } from '@shared/agents'
import { MusterError } from '@shared/errors'
import type { Session, Task } from '@shared/model'
import { unlinkedPlaceOf } from '../git/places'
import { gitFolderOf, isMidMerge } from '../git/worktree'
import { isFolder } from '../store/files'
import type { Store } from '../store/store'

/** The root of the git checkout that a task works in, if it has one just now. */
export function findCheckout(
  store: Store,
  { worktree, path, projectId, lifecycle }: Task,
): string | undefined {
  if (
    lifecycle.state === 'archived' ||
    lifecycle.state === 'creating' ||
    !isFolder(path) ||
    !store.projects.find(projectId)?.isGit
  )
    return undefined
  const root = worktree ?? checkoutAround(path)
  return root && gitFolderOf(root) ? root : undefined
}

/** Nothing for a bare repository. */
export function checkoutAround(folder: string): string | undefined {
  const unlinked = unlinkedPlaceOf(folder)
  if (unlinked) return unlinked.root
  let root = folder
  while (!existsSync(join(root, '.git')) && root !== dirname(root)) root = dirname(root)
  return gitFolderOf(root) ? root : undefined
}

export function refuseIfUnusable({ title, lifecycle, operation, path }: Task): void {
  if (operation) throw new MusterError('busy', `Muster is ${operation} "${title}".`)
  if (lifecycle.state === 'backlog') throw new MusterError('conflict', `"${title}" has not started yet.`)
  if (lifecycle.state === 'creating')
    throw new MusterError('busy', `The files of "${title}" have not been checked out yet.`)
  if (lifecycle.state === 'archived')
    throw new MusterError('conflict', `"${title}" is archived. Restore it first.`)
  if (!isFolder(path)) throw new MusterError('not_found', `The folder of "${title}" is missing: ${path}`)
}

export function checkoutOf(store: Store, taskId: string): { task: Task; root: string } {
  const task = store.tasks.get(taskId)
  refuseIfUnusable(task)
  const root = findCheckout(store, task)
  if (root) return { task, root }
  const isBare = !task.worktree && unlinkedPlaceOf(task.path)
  throw new MusterError(
    'unsupported',
    isBare
      ? `"${task.title}" works in a bare repository's folder, which has no files under git. Start a task in a worktree.`
      : `"${task.title}" is not in a git repository.`,
  )
}

export const agentsOf = (store: Store, taskId: string): Session[] => store.sessions.of(taskId).filter(isAgent)

export const agentAtWork = (store: Store, taskId: string): Session | undefined =>
  store.sessions.of(taskId).find(isAtWork)

/** Its files then hold others' work that its commits do not yet account for. */
export function refuseIfMidMerge({ title }: Task, root: string): void {
  if (isMidMerge(root))
    throw new MusterError('conflict', `"${title}" is in the middle of a merge or rebase. Finish that first.`)
}

export function refuseIfAtWork(store: Store, { id, title, setup }: Task): void {
  const agent = agentAtWork(store, id)
  if (!agent) return
  const name = agent.guest?.name ?? agent.name
  throw new MusterError(
    'busy',
    setup?.state === 'failed' && agent.pid === undefined
      ? `${name} waits for the set-up of "${title}", which did not finish. Retry or skip that, or stop the agent.`
      : `${name} is at work in "${title}". Wait for its turn to end, or stop it.`,
  )
}
