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

export async function listEverything(client: EngineClient): Promise<Listing> {
  const [projects, tasks, sessions] = await Promise.all([
    allPages((cursor) => client.call('projects.list', { cursor })),
    allPages((cursor) => client.call('tasks.list', { cursor })),
    allPages((cursor) => client.call('sessions.list', { cursor })),
  ])
  return {
    projects: projects.flatMap((page) => page.projects),
    tasks: tasks.flatMap((page) => page.tasks),
    sessions: sessions.flatMap((page) => page.sessions),
  }
}

function only<One extends { id: string }>(found: One[], name: string): One | undefined {
  if (found.length <= 1) return found[0]
  const ids = found.map(({ id }) => id.slice(0, SHORT_ID)).join(', ')
  throw new CliError('usage', `"${name}" could mean several: ${ids}. Give one of these ids.`)
}

/** A session or a task by the start of its id, or a task by its title or branch. */
export function lookUp({ tasks, sessions }: Listing, name: string): { session: Session } | { task: Task } {
  const wanted = name.trim().toLowerCase()
  const hasId = ({ id }: { id: string }): boolean => wanted.length >= SHORTEST_PREFIX && id.startsWith(wanted)
  const named = tasks.filter(({ title, branch }) => title.toLowerCase() === wanted || branch === name)
  const active = named.filter(({ archived }) => !archived)
  const found =
    only<Session | Task>(active.length > 0 ? active : named, name) ??
    only([...sessions, ...tasks].filter(hasId), name)
  if (!found) throw new CliError('notFound', `There is no session or task "${name}". "muster ls" lists them.`)
  return 'provider' in found ? { session: found } : { task: found }
}

/** A task stands for its one agent, or failing that its one shell. Those that run come first. */
function sessionNamed(listing: Listing, name: string): Session {
  const found = lookUp(listing, name)
  if ('session' in found) return found.session
  const own = listing.sessions.filter(({ taskId, role }) => taskId === found.task.id && !role)
  const agents = own.filter(({ provider, guest }) => provider !== 'shell' || guest)
  const isLive = ({ state }: Session): boolean => state !== 'exited'
  const session =
    only(agents.filter(isLive), name) ?? agents.at(-1) ?? only(own.filter(isLive), name) ?? own.at(-1)
  if (!session) throw new CliError('notFound', `"${found.task.title}" has no session.`)
  return session
}

export const findSession = async (client: EngineClient, name: string): Promise<Session> =>
  sessionNamed(await listEverything(client), name)
