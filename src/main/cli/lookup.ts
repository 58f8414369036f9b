import { allPages } from '@shared/client'
import type { EngineClient } from '@shared/client'
import type { Project, Session, Task } from '@shared/model'
import { CliError } from './exit'

export const SHORT_ID = 8
const SHORTEST_PREFIX = 4

export interface Listing {
  projects: Project[]
  tasks: Task[]
  sessions: Session[]
}

export const listTasks = async (client: EngineClient): Promise<Task[]> =>
  (await allPages((cursor) => client.call('tasks.list', { cursor }))).flatMap(({ tasks }) => tasks)

export const listProjects = async (client: EngineClient): Promise<Project[]> =>
  (await allPages((cursor) => client.call('projects.list', { cursor }))).flatMap(({ projects }) => projects)

export async function listEverything(client: EngineClient): Promise<Listing> {
  const [projects, tasks, sessions] = await Promise.all([
    listProjects(client),
    listTasks(client),
    allPages((cursor) => client.call('sessions.list', { cursor })),
  ])
  return {
    projects,
    tasks,
    sessions: sessions.flatMap((page) => page.sessions),
  }
}

export const hasIdStartingWith = ({ id }: { id: string }, name: string): boolean =>
  name.trim().length >= SHORTEST_PREFIX && id.startsWith(name.trim().toLowerCase())

export function only<One extends { id: string }>(found: One[], name: string): One | undefined {
  if (found.length <= 1) return found[0]
  const ids = found.map(({ id }) => id.slice(0, SHORT_ID)).join(', ')
  throw new CliError('usage', `"${name}" could mean several: ${ids}. Give one of these ids.`)
}

/** A session or a task by the start of its id, or a task by its title or branch. `among` settles a shared title. */
export function lookUp(
  { tasks, sessions }: Listing,
  name: string,
  among: 'active' | 'archived' = 'active',
): { session: Session } | { task: Task } {
  const wanted = name.trim().toLowerCase()
  const named = tasks.filter(({ title, branch }) => title.toLowerCase() === wanted || branch === name)
  const preferred = named.filter(({ archived }) => archived === (among === 'archived'))
  const found =
    only<Session | Task>(preferred.length > 0 ? preferred : named, name) ??
    only(
      [...sessions, ...tasks].filter((one) => hasIdStartingWith(one, name)),
      name,
    )
  if (!found) throw new CliError('notFound', `There is no session or task "${name}". "muster ls" lists them.`)
  return 'provider' in found ? { session: found } : { task: found }
}

/** `flags` says what `muster edit` can do about it. */
export const notStarted = ({ id, title, reason }: Task, flags: string): CliError =>
  new CliError(
    'notFound',
    `"${title}" has not started. ${reason} With "muster edit ${id.slice(0, SHORT_ID)}", ${flags}.`,
  )

/** A task stands for the session that speaks for it, or with no agent for its latest shell. */
export function sessionOf({ sessions }: Listing, task: Task): Session {
  const own = sessions.filter(({ taskId, role }) => taskId === task.id && !role)
  const session =
    own.find(({ id }) => id === task.sessionId) ??
    own.findLast(({ state }) => state !== 'exited') ??
    own.at(-1)
  if (!session && task.stage === 'backlog')
    throw notStarted(task, '--now starts it, and --prompt changes what it is asked')
  if (!session) throw new CliError('notFound', `"${task.title}" has no agent. ${task.reason ?? ''}`)
  return session
}

export async function findSession(client: EngineClient, name: string): Promise<Session> {
  const listing = await listEverything(client)
  const found = lookUp(listing, name)
  return 'session' in found ? found.session : sessionOf(listing, found.task)
}

/** A session stands for its task, since its id is what `muster new` prints. */
export function taskNamed(listing: Listing, name: string, among?: 'archived'): Task {
  const found = lookUp(listing, name, among)
  const task = 'task' in found ? found.task : listing.tasks.find(({ id }) => id === found.session.taskId)
  if (!task) throw new CliError('notFound', `The session "${name}" belongs to no task.`)
  return task
}

export const findTask = async (client: EngineClient, name: string, among?: 'archived'): Promise<Task> =>
  taskNamed(await listEverything(client), name, among)

export async function findTaskById(client: EngineClient, id: string): Promise<Task> {
  const task = (await listTasks(client)).find((one) => one.id === id)
  if (!task) throw new CliError('notFound', 'The task was deleted.')
  return task
}
