import type { Task } from '@shared/model'
import type { EngineState } from '../engine/store'

export type SidebarRow =
  | { kind: 'project'; id: string; taskCount: number }
  /** A task, or a session that has none. */
  | { kind: 'workspace'; id: string }
  | { kind: 'heading'; id: string }

/** Rows keep their places when states change, so that nothing moves under the pointer. */
export function sidebarRows(
  { projects, tasks }: Pick<EngineState, 'projects' | 'tasks'>,
  looseSessions: string[],
  collapsed: string[],
): SidebarRow[] {
  const byProject = new Map<string, Task[]>(Object.keys(projects).map((id) => [id, []]))
  const active = Object.values(tasks)
    .filter(({ archived }) => !archived)
    .reverse()
  for (const task of [...active.filter(({ pinned }) => pinned), ...active.filter(({ pinned }) => !pinned)])
    byProject.get(task.projectId)?.push(task)

  const workspace = (id: string): SidebarRow => ({ kind: 'workspace', id })
  const rows = [...byProject].flatMap(([id, own]): SidebarRow[] => [
    { kind: 'project', id, taskCount: own.length },
    ...(collapsed.includes(id) ? [] : own.map((task) => workspace(task.id))),
  ])
  return looseSessions.length > 0
    ? [...rows, { kind: 'heading', id: 'Other sessions' }, ...looseSessions.map(workspace)]
    : rows
}

export const looseSessionIds = ({ sessions }: EngineState): string[] =>
  Object.values(sessions).flatMap(({ id, taskId }) => (taskId ? [] : id))
