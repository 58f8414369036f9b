// What the engine, the window, the tray and the command all mean by these words.
import type { BacklogStatus, Dependency } from './backlog'
import type { Session, Task } from './model'
import type { Need } from './stage'

/** As opposed to a plain shell, or a command from `muster.json`. */
export const isAgent = ({ role, provider, guest }: Session): boolean =>
  !role && (provider !== 'shell' || guest?.exited === false)

/** An agent in a turn, or with one due. One that is only starting again, or a dev server, is not. */
export function isAtWork(session: Session): boolean {
  const { state, lock, queue, expectsTurn } = session
  if (!isAgent(session) || state === 'exited') return false
  const { status, isBlocked } = nextPrompt(queue) ?? {}
  const isDue = expectsTurn === true || status === 'sending' || (status === 'queued' && !isBlocked)
  return state === 'busy' || state === 'waiting' || (lock !== undefined && lock !== 'changing') || isDue
}

/** An agent that reports nothing may well be at work. */
export const mayBeAtWork = (session: Session): boolean =>
  isAtWork(session) || (isAgent(session) && session.state === 'unknown')

/** The prompt whose turn it is. One that is `paused` here holds up the rest. */
export const nextPrompt = (queue: Session['queue']): NonNullable<Session['queue']>[number] | undefined =>
  queue?.find(({ status, isSetAside }) => status !== 'unconfirmed' && !isSetAside)

export function needOf(session: Session): Need | undefined {
  const { role, state, trouble, queue } = session
  if (role) return undefined
  if (state === 'waiting') return 'request'
  if (isAtWork(session) || session.limit?.continues) return undefined
  if (trouble) return trouble.kind === 'failed' ? 'failed-turn' : 'cut-off'
  return queue?.length ? 'paused-queue' : undefined
}

/** The one count of what needs the user: tasks in that stage, and sessions that have no task. */
export function needingYou<T extends Task, S extends Session>(
  tasks: Iterable<T>,
  sessions: Iterable<S>,
): { tasks: T[]; sessions: S[]; count: number } {
  const found = {
    tasks: [...tasks]
      .filter(({ stage }) => stage === 'needs-you')
      .sort((a, b) => a.stageSince - b.stageSince),
    sessions: [...sessions]
      .filter((session) => !session.taskId && needOf(session))
      .sort((a, b) => a.since - b.since),
  }
  return { ...found, count: found.tasks.length + found.sessions.length }
}

/** It has not started, and will without the user. This covers the instant between one task's landing and the next one's start. */
export const isDueToStart = ({ stage, isStuck }: Task, pause: BacklogStatus['pause']): boolean =>
  stage === 'backlog' && !isStuck && !pause

/** Muster is to take its work further without the user. */
export const isUnattended = ({ finish, isFinished, pullLoop }: Task): boolean =>
  (finish !== undefined && !isFinished) || pullLoop !== undefined

export const unmetOf = ({ dependencies = [] }: Task): Dependency[] =>
  dependencies.filter(({ standing }) => standing !== 'landed')

/** Its last landing has been taken back, and nothing has landed since. */
export const isReverted = ({ reverted, landedTree }: Task): boolean =>
  reverted !== undefined && reverted.tree === landedTree

/** Its stage follows from a measuring that may be out of date. */
export const isBeingRecounted = ({ changes, stage }: Task): boolean =>
  changes?.isStale === true && (stage === 'review' || stage === 'idle' || stage === 'landed')

export const reasonNow = (task: Task): string =>
  isBeingRecounted(task) ? `${task.reason} Counting again…` : task.reason
