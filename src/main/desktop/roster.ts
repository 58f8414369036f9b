import { needingYou } from '@shared/agents'
import type { BacklogStatus } from '@shared/backlog'
import { allPages } from '@shared/client'
import type { EngineClient } from '@shared/client'
import { Emitter } from '@shared/emitter'
import type { EngineEvent, Session, Task } from '@shared/model'
import type { AgentRequest } from '@shared/requests'
import { sessionEntry, taskEntry } from './entries'
import type { Backlog, Entry } from './entries'

/** What one engine has. */
interface Source extends Pick<BacklogStatus, 'pause'> {
  client: EngineClient
  host?: string
  isLive: boolean
  sessions: Map<string, Session>
  tasks: Map<string, Task>
  requests: AgentRequest[]
}

function entriesOf(source: Source): Entry[] {
  const { tasks, sessions, host } = source
  const byTask = Map.groupBy(sessions.values(), ({ taskId }) => taskId)
  return [
    ...[...tasks.values()].flatMap((task) =>
      task.archived ? [] : taskEntry(task, byTask.get(task.id) ?? [], source),
    ),
    ...(byTask.get(undefined) ?? []).map((session) => sessionEntry(session, host)),
  ]
}

function entryIn(source: Source, id: string): Entry | undefined {
  const { tasks, sessions, host } = source
  const [task, session] = [tasks.get(id), sessions.get(id)]
  if (session) return sessionEntry(session, host)
  if (!task || task.archived) return undefined
  return taskEntry(
    task,
    [...sessions.values()].filter(({ taskId }) => taskId === id),
    source,
  )
}

/** The tasks and sessions of every engine that can be reached, kept current from events. */
export class Roster {
  readonly changed = new Emitter<void>()
  /** Also for every entry of an engine that has just been reached. */
  readonly entryChanged = new Emitter<{ id: string; entry?: Entry }>()
  /** Also for an engine that has just been reached. */
  readonly backlogChanged = new Emitter<Omit<Backlog, 'entries'>>()
  /** By host. This machine's has no name. */
  private readonly sources = new Map<string | undefined, Source>()
  private isChangeDue = false

  /** What they wait on, oldest first. */
  get requests(): AgentRequest[] {
    return this.live()
      .flatMap(({ requests }) => requests)
      .sort((a, b) => a.createdAt - b.createdAt)
  }

  /** The one count, over all engines. */
  get needingYou(): number {
    return this.live().reduce(
      (sum, { tasks, sessions }) => sum + needingYou(tasks.values(), sessions.values()).count,
      0,
    )
  }

  /** Archived tasks are left out. */
  entries(): Entry[] {
    return this.live().flatMap(entriesOf)
  }

  localEntries(): Entry[] {
    return this.live()
      .filter(({ host }) => !host)
      .flatMap(entriesOf)
  }

  backlogs(): (Backlog & { client: EngineClient })[] {
    return this.live().map((source) => {
      const { client, host, pause } = source
      return { client, host, pause, entries: entriesOf(source) }
    })
  }

  clients(): EngineClient[] {
    return this.live().map(({ client }) => client)
  }

  clientAsking(requestId: string): EngineClient | undefined {
    return this.live().find(({ requests }) => requests.some(({ id }) => id === requestId))?.client
  }

  /** The client must already be subscribed to events. */
  async follow(client: EngineClient, host?: string): Promise<void> {
    const source: Source = { client, host, isLive: true, sessions: new Map(), tasks: new Map(), requests: [] }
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
    const readPause = async (): Promise<void> => {
      // An engine of an earlier version has no backlog.
      source.pause = (await client.call('backlog.status', {}).catch(() => undefined))?.pause
      this.backlogChanged.emit({ host, pause: source.pause })
      this.changeSoon()
    }
    client.on('event', ({ type }) => void (type === 'backlog.updated' && readPause()))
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
      readPause(),
    ])
    this.sources.set(host, source)
    for (const task of taskPages.flatMap(({ tasks }) => tasks)) source.tasks.set(task.id, task)
    for (const session of sessionPages.flatMap(({ sessions }) => sessions))
      source.sessions.set(session.id, session)
    for (const entry of entriesOf(source)) this.entryChanged.emit({ id: entry.id, entry })
    for (const event of duringLoad) this.apply(source, event)
    duringLoad = undefined
    this.changed.emit()
  }

  private live(): Source[] {
    return [...this.sources.values()].filter(({ isLive }) => isLive)
  }

  private apply(source: Source, event: EngineEvent): void {
    const { sessions, tasks } = source
    let id: string
    if (event.type === 'session.updated') {
      id = event.session.taskId ?? event.sessionId
      sessions.set(event.sessionId, event.session)
    } else if (event.type === 'session.removed') {
      id = sessions.get(event.sessionId)?.taskId ?? event.sessionId
      sessions.delete(event.sessionId)
    } else if (event.type === 'task.updated') tasks.set((id = event.taskId), event.task)
    else if (event.type === 'task.removed') tasks.delete((id = event.taskId))
    else return
    this.entryChanged.emit({ id, entry: entryIn(source, id) })
    this.changeSoon()
  }

  /** Listeners look at every entry, and a pasted list brings a thousand events at once. */
  private changeSoon(): void {
    if (this.isChangeDue) return
    this.isChangeDue = true
    setImmediate(() => {
      this.isChangeDue = false
      this.changed.emit()
    })
  }
}
