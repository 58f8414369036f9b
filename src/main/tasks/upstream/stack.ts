import type { Task } from '@shared/model'
import type { Store } from '../../store/store'

/** The task that has this base as its own branch. The default branch is nobody's. */
export function ownerOfBase(store: Store, projectId: string, base: string | null): Task | undefined {
  if (!base || base === store.projects.get(projectId).defaultBranch) return undefined
  const owners = store.tasks.of(projectId).filter(({ worktree, branch }) => worktree && branch === base)
  return owners.find(({ archived }) => !archived) ?? owners.at(-1)
}

/** Whether one is the other, or stands on it through any number of tasks. */
export function standsOn(store: Store, task: Task | undefined, id: string): boolean {
  const seen = new Set<string>()
  for (let at = task; at && !seen.has(at.id); at = store.tasks.find(at.onTaskId ?? '')) seen.add(at.id)
  return seen.has(id)
}

/** The task that this one stood on, if its row does not say. One that came to the branch later is not. */
export function lostOwnerOf(store: Store, { id, projectId, base, createdAt }: Task): Task | undefined {
  const owner = ownerOfBase(store, projectId, base)
  return owner && owner.createdAt < createdAt && !standsOn(store, owner, id) ? owner : undefined
}
