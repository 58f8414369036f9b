import { create } from 'zustand'
import type { BacklogStatus } from '@shared/backlog'
import type { Result } from '@shared/contract'
import type { Change, Project, ProviderInfo, Session, Task } from '@shared/model'
import type { SettingsFile } from '@shared/settings'
import { heldTask } from './older-tasks'

export const LOCAL = 'local'

/** Everything from an engine is kept with the connection that it came over, and is stale while that is lost. */
export type Held<Entity> = Entity & { host: string; isStale?: boolean; isStageUnknown?: boolean }

export interface Host {
  info: Result<'initialize'>
  settingsFile: SettingsFile
  isConnected: boolean
  /** When its link was last lost. While it is not connected, all that is held of it dates from then. */
  lostAt?: number
  /** Absent until the first check has finished. */
  providers?: ProviderInfo[]
  environmentProblem?: string
  life?: Pick<Result<'engine.status'>, 'mode' | 'isRetiring'>
  /** Absent for an engine of an earlier version, which has no backlog. */
  backlog?: BacklogStatus
}

export interface EngineState {
  hosts: Record<string, Host>
  projects: Record<string, Held<Project>>
  tasks: Record<string, Held<Task>>
  sessions: Record<string, Held<Session>>
}

export const useEngine = create<EngineState>(() => ({ hosts: {}, projects: {}, tasks: {}, sessions: {} }))

export function without<Value>(record: Record<string, Value>, id: string): Record<string, Value> {
  const { [id]: _, ...rest } = record
  return rest
}

export function applyChange(state: EngineState, host: string, change: Change): Partial<EngineState> {
  switch (change.type) {
    case 'project.updated':
      return { projects: { ...state.projects, [change.projectId]: { ...change.project, host } } }
    case 'project.removed':
      return { projects: without(state.projects, change.projectId) }
    case 'task.updated':
      return { tasks: { ...state.tasks, [change.taskId]: heldTask(change.task, host) } }
    case 'task.removed':
      return { tasks: without(state.tasks, change.taskId) }
    case 'session.updated':
      return { sessions: { ...state.sessions, [change.sessionId]: { ...change.session, host } } }
    case 'session.removed':
      return { sessions: without(state.sessions, change.sessionId) }
    default:
      return state
  }
}

/** Replaces what one host had with a fresh list, and leaves the other hosts' alone. */
export function replaceHeld<Entity extends { id: string }>(
  held: Record<string, Held<Entity>>,
  host: string,
  fresh: Entity[],
): Record<string, Held<Entity>> {
  const others = Object.values(held).filter((entity) => entity.host !== host)
  return Object.fromEntries(
    [...others, ...fresh.map((entity) => ({ ...entity, host }))].map((entity) => [entity.id, entity]),
  )
}

export function updateHost(host: string, changes: Partial<Host>): void {
  const { hosts } = useEngine.getState()
  if (hosts[host]) useEngine.setState({ hosts: { ...hosts, [host]: { ...hosts[host], ...changes } } })
}
