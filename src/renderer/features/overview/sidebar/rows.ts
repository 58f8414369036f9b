import type { Task } from '@shared/model'
import { byRank } from '@/engine/backlog'
import { LOCAL } from '@/engine/store'
import type { EngineState, Held } from '@/engine/store'
import { STAGE_LABELS } from '@/engine/task-look'
import { COLUMNS, boardColumns } from '../board/columns'

/** Why a task is listed under another: it stands on that one's branch, or that one's agent started it. */
export type Nesting = 'stack' | 'delegation'

export type SidebarRow =
  | { kind: 'project'; id: string; taskCount: number }
  | { kind: 'stage'; id: keyof typeof STAGE_LABELS; taskCount: number }
  /** A task, or a session that has none. */
  | { kind: 'workspace'; id: string; depth: number; nesting?: Nesting }
  /** Stands for the rest of a project's backlog. */
  | { kind: 'more'; id: string; taskCount: number }
  | { kind: 'heading' | 'host'; id: string }

const WAITING_LISTED = 5

type Places = Map<string, { under: string; nesting: Nesting }>

/** The stack comes first. A task may stand on one that its own agent started, so a circle is left open. */
function placesOf(tasks: Task[]): Places {
  const listed = new Set(tasks.map(({ id }) => id))
  const places: Places = new Map()
  const isWithin = (id: string | undefined, top: string): boolean =>
    id !== undefined && (id === top || isWithin(places.get(id)?.under, top))
  function place(id: string, under: string | undefined, nesting: Nesting): void {
    if (under && listed.has(under) && !places.has(id) && !isWithin(under, id))
      places.set(id, { under, nesting })
  }
  for (const { id, onTaskId } of tasks) place(id, onTaskId, 'stack')
  for (const { id, parentId } of tasks) place(id, parentId, 'delegation')
  return places
}

/** Each task is followed by those nested under it. One whose parent is not listed stands alone. */
function asTree(tasks: Task[]): SidebarRow[] {
  const places = placesOf(tasks)
  const children = new Map<string | undefined, Task[]>(tasks.map(({ id }) => [id, []]))
  const roots: Task[] = []
  for (const task of tasks) (children.get(places.get(task.id)?.under) ?? roots).push(task)
  const rowsOf = ({ id }: Task, depth: number): SidebarRow[] => [
    { kind: 'workspace', id, depth, nesting: places.get(id)?.nesting },
    ...(children.get(id) ?? []).flatMap((child) => rowsOf(child, depth + 1)),
  ]
  return roots.flatMap((task) => rowsOf(task, 0))
}

const workspace = (id: string): SidebarRow => ({ kind: 'workspace', id, depth: 0 })

/** What has started comes first, and then only the front of the backlog, which would otherwise bury the next project. */
function projectRows(projectId: string, tasks: Held<Task>[]): SidebarRow[] {
  const isWaiting = ({ stage, pinned }: Task): boolean => stage === 'backlog' && !pinned
  const waiting = tasks.filter(isWaiting).sort(byRank)
  const taskCount = waiting.length - WAITING_LISTED
  const listed = taskCount > 1 ? waiting.slice(0, WAITING_LISTED) : waiting
  return [
    ...asTree([...tasks.filter((task) => !isWaiting(task)), ...listed]),
    ...(listed === waiting ? [] : [{ kind: 'more', id: `more ${projectId}`, taskCount } as const]),
  ]
}

const looseRows = (ids: string[]): SidebarRow[] =>
  ids.length > 0 ? [{ kind: 'heading', id: 'Other sessions' }, ...ids.map(workspace)] : []

/** The board's columns, one under another, without those that are empty. */
export function stageRows(
  state: Pick<EngineState, 'projects' | 'tasks'>,
  looseSessions: string[],
  collapsed: string[],
): SidebarRow[] {
  const columns = boardColumns({ ...state, sessions: {} }, '')
  const rows = COLUMNS.flatMap(({ stage: id }, index): SidebarRow[] => {
    const ids = columns[index] ?? []
    const shown = collapsed.includes(id) ? [] : ids.map(workspace)
    return ids.length > 0 ? [{ kind: 'stage', id, taskCount: ids.length }, ...shown] : []
  })
  return [...rows, ...looseRows(looseSessions)]
}

/** Rows keep their places when states change, so that nothing moves under the pointer. */
export function sidebarRows(
  { projects, tasks }: Pick<EngineState, 'projects' | 'tasks'>,
  looseSessions: string[],
  collapsed: string[],
  hosts: string[],
): SidebarRow[] {
  const byProject = new Map<string, Held<Task>[]>(Object.keys(projects).map((id) => [id, []]))
  const active = Object.values(tasks)
    .filter(({ archived }) => !archived)
    .reverse()
  for (const task of [...active.filter(({ pinned }) => pinned), ...active.filter(({ pinned }) => !pinned)])
    byProject.get(task.projectId)?.push(task)

  const projectsOn = (host: string): SidebarRow[] =>
    [...byProject]
      .filter(([id]) => projects[id]?.host === host)
      .flatMap(([id, own]): SidebarRow[] => [
        { kind: 'project', id, taskCount: own.length },
        ...(collapsed.includes(id) ? [] : projectRows(id, own)),
      ])
  const rows = hosts.flatMap((id): SidebarRow[] =>
    id === LOCAL ? projectsOn(id) : [{ kind: 'host', id }, ...projectsOn(id)],
  )
  return [...rows, ...looseRows(looseSessions)]
}

export const looseSessionIds = ({ sessions }: EngineState): string[] =>
  Object.values(sessions).flatMap(({ id, taskId }) => (taskId ? [] : id))
