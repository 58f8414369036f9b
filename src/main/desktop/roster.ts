import { allPages } from '@shared/client'
import type { EngineClient } from '@shared/client'
import { Emitter } from '@shared/emitter'
import type { EngineEvent, Session } from '@shared/model'
import type { AgentRequest } from '@shared/requests'

/** A session with the title of its task. */
export type Member = Session & { title?: string }

/** A dev server or a job in a shell is no reason to stay awake, or to ask before quitting. */
const isAgent = ({ provider, guest, role }: Session): boolean =>
  !role && (provider !== 'shell' || guest?.exited === false)

export const isBusyAgent = (session: Session): boolean => session.state === 'busy' && isAgent(session)

/** An agent that reports nothing may well be at work. */
export const mayBeMidTurn = (session: Session): boolean =>
  ['busy', 'waiting', 'unknown'].includes(session.state) && isAgent(session)

/** The sessions of tasks that are not archived, kept current from events. */
export class Roster {
  readonly changed = new Emitter<void>()
  /** What they wait on, oldest first. */
  requests: AgentRequest[] = []
  private listings = 0
  private readonly sessions = new Map<string, Session>()
  private readonly tasks = new Map<string, { title: string; archived: boolean }>()

  members(): Member[] {
    return [...this.sessions.values()].flatMap((session) => {
      const task = this.tasks.get(session.taskId ?? '')
      return task?.archived ? [] : { ...session, title: task?.title }
    })
  }

  /** The client must already be subscribed to events. */
  async follow(client: EngineClient): Promise<void> {
    let duringLoad: EngineEvent[] | undefined = []
    client.on('event', (event) => (duringLoad ? duringLoad.push(event) : this.apply(event)))
    client.on('event', ({ type }) => void (type === 'requests.updated' && this.listRequests(client)))
    void this.listRequests(client)
    const [taskPages, sessionPages] = await Promise.all([
      allPages((cursor) => client.call('tasks.list', { cursor })),
      allPages((cursor) => client.call('sessions.list', { cursor })),
    ])
    for (const task of taskPages.flatMap(({ tasks }) => tasks)) this.tasks.set(task.id, task)
    for (const one of sessionPages.flatMap(({ sessions }) => sessions)) this.sessions.set(one.id, one)
    for (const event of duringLoad) this.apply(event)
    duringLoad = undefined
    this.changed.emit()
  }

  private async listRequests(client: EngineClient): Promise<void> {
    const listing = ++this.listings
    // It fails only while Muster is quitting.
    const pages = await allPages((cursor) => client.call('requests.list', { cursor })).catch(() => [])
    if (listing !== this.listings) return
    this.requests = pages.flatMap(({ requests }) => requests)
    this.changed.emit()
  }

  private apply(event: EngineEvent): void {
    if (event.type === 'session.updated') this.sessions.set(event.sessionId, event.session)
    else if (event.type === 'session.removed') this.sessions.delete(event.sessionId)
    else if (event.type === 'task.updated') this.tasks.set(event.taskId, event.task)
    else if (event.type === 'task.removed') this.tasks.delete(event.taskId)
    else return
    this.changed.emit()
  }
}
