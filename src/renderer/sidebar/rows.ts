import type { Task } from '@shared/model'
import { LOCAL } from '../engine/store'
import type { EngineState } from '../engine/store'

export type SidebarRow =
  | { kind: 'project'; id: string; taskCount: number }
  /** A task, or a session that has none. */
  | { kind: 'workspace'; id: string; depth: number }
  | { kind: 'heading' | 'host'; id: string }

/** Each task is followed by those that its agent started. One whose parent is not listed stands alone. */
function asTree(tasks: Task[]): SidebarRow[] {
  const children = new Map<string | undefined, Task[]>(tasks.map(({ id }) => [id, []]))
  const roots: Task[] = []
  for (const task of tasks) (children.get(task.parentId) ?? roots).push(task)
  const rowsOf = ({ id }: Task, depth: number): SidebarRow[] => [
    { kind: 'workspace', id, depth },
    ...(children.get(id) ?? []).flatMap((child) => rowsOf(child, depth + 1)),
  ]
  return roots.flatMap((task) => rowsOf(task, 0))
}

/** Rows keep their places when states change, so that nothing moves under the pointer. */
export function sidebarRows(
  { projects, tasks }: Pick<EngineState, 'projects' | 'tasks'>,
  looseSessions: string[],
  collapsed: string[],
  hosts: string[],
): SidebarRow[] {
  const byProject = new Map<string, Task[]>(Object.keys(projects).map((id) => [id, []]))
  const active = Object.values(tasks)
    .filter(({ archived }) => !archived)
    .reverse()
  for (const task of [...active.filter(({ pinned }) => pinned), ...active.filter(({ pinned }) => !pinned)])
    byProject.get(task.projectId)?.push(task)

  const workspace = (id: string): SidebarRow => ({ kind: 'workspace', id, depth: 0 })
  const projectsOn = (host: string): SidebarRow[] =>
    [...byProject]
      .filter(([id]) => projects[id]?.host === host)
      .flatMap(([id, own]): SidebarRow[] => [
        { kind: 'project', id, taskCount: own.length },
        ...(collapsed.includes(id) ? [] : asTree(own)),
      ])
  const rows = hosts.flatMap((id): SidebarRow[] =>
    id === LOCAL ? projectsOn(id) : [{ kind: 'host', id }, ...projectsOn(id)],
  )
  return looseSessions.length > 0
    ? [...rows, { kind: 'heading', id: 'Other sessions' }, ...looseSessions.map(workspace)]
    : rows
}

export const looseSessionIds = ({ sessions }: EngineState): string[] =>
  Object.values(sessions).flatMap(({ id, taskId }) => (taskId ? [] : id))
