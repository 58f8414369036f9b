// What the tray, notifications and the quit dialog list. Stages come from the engine, and are only passed on here.
import { isAgent, isAtWork, isBeingRecounted, isDueToStart, mayBeAtWork, needOf } from '@shared/agents'
import type { BacklogStatus } from '@shared/backlog'
import { sessionLink, taskLink } from '@shared/links'
import type { Session, Task } from '@shared/model'
import { oneLine } from '@shared/text'

const TITLE_LENGTH = 40
const NAME_LENGTH = 20

/** A task, or a session that has none. */
export interface Entry extends Pick<
  Task,
  | 'id'
  | 'stage'
  | 'stageSince'
  | 'reason'
  | 'need'
  | 'unread'
  | 'lastReply'
  | 'reviewer'
  | 'when'
  | 'isFinished'
> {
  title?: string
  /** The session that speaks for it. */
  agent?: Session
  sessions: Session[]
  /** Absent on this machine. */
  host?: string
  /** Muster takes it on after its agent's turn, so its steps are no news. */
  isUnattended?: boolean
  /** It has not started, and will without the user. */
  isDue?: boolean
  isScheduled?: boolean
  /** Its stage may be out of date. */
  isBeingRecounted?: boolean
}

/** All that one engine has, with the state of its backlog. */
export interface Backlog extends Pick<BacklogStatus, 'pause'> {
  host?: string
  entries: Entry[]
}

/** An engine of an earlier version tells no stage, and stays in use until its agents are at rest. */
function olderTaskEntry({ id, title }: Task, sessions: Session[], host?: string): Entry {
  const agent = sessions.find(needOf) ?? sessions.find(isAtWork) ?? sessions.findLast(isAgent)
  const atRest = { stage: 'idle', stageSince: 0, reason: '', unread: false } as const
  return { ...(agent ? sessionEntry(agent) : atRest), id, title, sessions, host }
}

export function taskEntry(
  task: Task,
  sessions: Session[],
  { host, pause }: Omit<Backlog, 'entries'> = {},
): Entry {
  if (!task.stage) return olderTaskEntry(task, sessions, host)
  const { id, title, stage, stageSince, reason, need, unread, lastReply, reviewer, when, isFinished } = task
  const agent = sessions.find((session) => session.id === task.sessionId)
  const backlog = {
    when,
    isFinished,
    isUnattended: task.finish !== undefined,
    isDue: isDueToStart(task, pause),
    isScheduled: task.scheduled && true,
  }
  return {
    id,
    title,
    stage,
    stageSince,
    reason,
    need,
    unread,
    lastReply,
    reviewer,
    agent,
    sessions,
    host,
    isBeingRecounted: isBeingRecounted(task),
    ...backlog,
  }
}

export function sessionEntry(session: Session, host?: string): Entry {
  const { id, since, unread, trouble, detail } = session
  const need = needOf(session)
  const stage = need ? 'needs-you' : isAtWork(session) ? 'working' : 'idle'
  const reason = trouble?.detail ?? detail ?? ''
  return { id, stage, stageSince: since, reason, need, unread, agent: session, sessions: [session], host }
}

/** A review is work, though it changes no stage. So is a backlog between two of its tasks. */
const isWorking = ({ stage, reviewer, isDue }: Entry): boolean =>
  stage === 'working' || reviewer !== undefined || isDue === true

/** An agent that waits for an answer is in mid-turn too. */
export const wouldBeCutOff = (entry: Entry): boolean => isWorking(entry) || entry.sessions.some(mayBeAtWork)

/** One agent of a task can work on while the task needs the user for another. */
export const isGettingOn = (entry: Entry): boolean =>
  isWorking(entry) || entry.sessions.some((session) => isAtWork(session) && !needOf(session))

export const linkTo = ({ id, agent }: Entry): string => (agent ? sessionLink(agent.id) : taskLink(id))

export function labelOf({ title, agent, host }: Entry): string {
  const name = agent?.guest?.exited === false ? agent.guest.name : agent?.name
  return [
    title && oneLine(title, TITLE_LENGTH),
    name && oneLine(name, NAME_LENGTH),
    host && oneLine(host, NAME_LENGTH),
  ]
    .filter(Boolean)
    .join(' · ')
}
