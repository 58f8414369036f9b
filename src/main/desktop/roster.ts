import { allPages } from '@shared/client'
import type { EngineClient } from '@shared/client'
import { Emitter } from '@shared/emitter'
import type { EngineEvent, Session, Task } from '@shared/model'
import type { AgentRequest } from '@shared/requests'

/** A session with the title of its task, and its host if that is not this machine. */
export type Member = Session & { title?: string; host?: string }

/** A dev server or a job in a shell is no reason to stay awake, or to ask before quitting. */
const isAgent = ({ provider, guest, role }: Session): boolean =>
  !role && (provider !== 'shell' || guest?.exited === false)

export const isBusyAgent = (session: Session): boolean => session.state === 'busy' && isAgent(session)

/** An agent that reports nothing may well be at work. */
export const mayBeMidTurn = (session: Session): boolean =>
  ['busy', 'waiting', 'unknown'].includes(session.state) && isAgent(session)

/** What one engine has. */
interface Source {
  client: EngineClient
  isLive: boolean
  sessions: Map<string, Session>
  tasks: Map<string, Pick<Task, 'title' | 'archived'>>
  requests: AgentRequest[]
}

/** The sessions of tasks that are not archived, on every engine that can be reached, kept current from events. */
export class Roster {
  readonly changed = new Emitter<void>()
  /** Also for what changed while its engine was out of reach. */
  readonly sessionChanged = new Emitter<{ id: string; session?: Session }>()
  /** By host. This machine's has no name. */
  private readonly sources = new Map<string | undefined, Source>()

  /** What they wait on, oldest first. */
  get requests(): AgentRequest[] {
    return this.live()
      .flatMap(([, { requests }]) => requests)
      .sort((a, b) => a.createdAt - b.createdAt)
  }

  members(): Member[] {
    return this.live().flatMap(([host, { sessions, tasks }]) =>
      [...sessions.values()].flatMap((session) => {
        const task = tasks.get(session.taskId ?? '')
        return task?.archived ? [] : { ...session, title: task?.title, host }
      }),
    )
  }

  /** It runs at every event, so it copies nothing. */
  count(fits: (session: Session, host?: string) => boolean): number {
    let count = 0
    for (const [host, { sessions }] of this.live())
      for (const session of sessions.values()) if (fits(session, host)) count++
    return count
  }

  clients(): EngineClient[] {
    return this.live().map(([, { client }]) => client)
  }

  clientAsking(requestId: string): EngineClient | undefined {
    return this.live().find(([, { requests }]) => requests.some(({ id }) => id === requestId))?.[1].client
  }

  /** The client must already be subscribed to events. */
  async follow(client: EngineClient, host?: string): Promise<void> {
    const source: Source = { client, isLive: true, sessions: new Map(), tasks: new Map(), requests: [] }
    let duringLoad: EngineEvent[] | undefined = []
    let listings = 0
    const listRequests = async (): Promise<void> => {
      const listing = ++listings
      // It fails only when the engine has gone.
      const pages = await allPages((cursor) => client.call('requests.list', { cursor })).catch(() => [])
      if (listing !== listings) return
      source.requests = pages.flatMap(({ requests }) => requests)
      this.changed.emit()
    }
    client.on('event', (event) => (duringLoad ? duringLoad.push(event) : this.apply(source, event)))
    client.on('event', ({ type }) => void (type === 'requests.updated' && listRequests()))
    client.closed.on(() => {
      source.isLive = false
      this.changed.emit()
    })
    void listRequests()

    const [taskPages, sessionPages] = await Promise.all([
      allPages((cursor) => client.call('tasks.list', { cursor })),
      allPages((cursor) => client.call('sessions.list', { cursor })),
    ])
    const before = this.sources.get(host)?.sessions
    this.sources.set(host, source)
    for (const task of taskPages.flatMap(({ tasks }) => tasks)) source.tasks.set(task.id, task)
    for (const session of sessionPages.flatMap(({ sessions }) => sessions)) {
      source.sessions.set(session.id, session)
      if (host && before && before.get(session.id)?.since !== session.since)
        this.sessionChanged.emit({ id: session.id, session })
    }
    for (const event of duringLoad) this.apply(source, event)
    duringLoad = undefined
    this.changed.emit()
  }

  private live(): [string | undefined, Source][] {
    return [...this.sources].filter(([, { isLive }]) => isLive)
  }

  private apply({ sessions, tasks }: Source, event: EngineEvent): void {
    if (event.type === 'session.updated') sessions.set(event.sessionId, event.session)
    else if (event.type === 'session.removed') sessions.delete(event.sessionId)
    else if (event.type === 'task.updated') tasks.set(event.taskId, event.task)
    else if (event.type === 'task.removed') tasks.delete(event.taskId)
    else return
    if ('sessionId' in event)
      this.sessionChanged.emit({ id: event.sessionId, session: sessions.get(event.sessionId) })
    this.changed.emit()
  }
}
