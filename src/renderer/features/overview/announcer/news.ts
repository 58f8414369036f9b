import type { Session, Task } from '@shared/model'
import type { Stage } from '@shared/stage'
import { lookOf, nameOf } from '@/engine/session-look'
import type { EngineState, Held } from '@/engine/store'
import type { Look } from '@/ui/StateIcon'

const AFTER_WORK: Partial<Record<Stage, string>> = {
  review: 'is ready to review',
  idle: 'is done',
  landed: 'has landed',
}
const SESSION_NEWS: Partial<Record<Look, string>> = {
  waiting: 'needs you',
  done: 'is done',
  failed: 'has failed',
}

function taskNews(task: Held<Task>, earlier: Held<Task> | undefined): string[] {
  const { title, stage, reason, finish, isStale } = task
  if (isStale || stage === earlier?.stage) return []
  if (stage === 'needs-you') return [`${title} needs you. ${reason}`]
  // The report tells of unattended work.
  const news = earlier?.stage === 'working' && !finish && AFTER_WORK[stage]
  return news ? [`${title} ${news}.`] : []
}

function sessionNews(session: Held<Session>, earlier: Held<Session> | undefined): string[] {
  const news = SESSION_NEWS[lookOf(session)]
  // After a reconnect, only what still waits is worth saying.
  const isOld = (!earlier || earlier.isStale) && session.state !== 'waiting'
  if (!news || isOld || (earlier && lookOf(earlier) === lookOf(session))) return []
  return [`${nameOf(session)} ${news}.`]
}

/** A sentence for each task, or session without one, that has just come to need the user or has finished. */
export function newsOf({ sessions, tasks }: EngineState, before: EngineState): string[] {
  const changedTasks = tasks === before.tasks ? [] : Object.values(tasks)
  const loose = sessions === before.sessions ? [] : Object.values(sessions).filter(({ taskId }) => !taskId)
  return [
    ...changedTasks.flatMap((task) => taskNews(task, before.tasks[task.id])),
    ...loose.flatMap((session) => sessionNews(session, before.sessions[session.id])),
  ]
}
