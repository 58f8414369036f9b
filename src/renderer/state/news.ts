import { workspaceOf } from '../engine/selectors'
import type { EngineState } from '../engine/store'
import { lookOf, nameOf } from './describe'
import type { Look } from './describe'

const NEWS: Partial<Record<Look, string>> = { waiting: 'needs you', done: 'is done', failed: 'has failed' }

/** A sentence for each session that has just come to need the user, finished or failed. */
export function newsOf({ sessions, tasks }: EngineState, before: EngineState): string[] {
  if (sessions === before.sessions) return []
  return Object.values(sessions).flatMap((session) => {
    const earlier = before.sessions[session.id]
    const news = NEWS[lookOf(session)]
    // After a reconnect, only what still waits is worth saying.
    const isOld = (!earlier || earlier.isStale) && session.state !== 'waiting'
    if (!news || isOld || (earlier && lookOf(earlier) === lookOf(session))) return []
    const task = tasks[workspaceOf(session)]
    return `${nameOf(session)} ${news}${task ? ` in ${task.title}` : ''}.`
  })
}
