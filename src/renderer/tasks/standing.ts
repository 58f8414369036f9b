import type { Session, Task } from '@shared/model'
import type { Landing } from '@shared/review'
import { capitalised } from '@shared/text'
import type { Held } from '../engine/store'
import { LANDING_LOOKS, isLanding } from '../landing/describe'
import { WORDS, isAtWork, leadOf, lookOf } from '../state/describe'
import type { Look } from '../state/describe'

/** How a task stands, as the sidebar, the board and the palette all show it. */
export interface Standing<Lead extends Session> {
  look: Look
  word: string
  lead?: Lead
  isUnread: boolean
  /** What its lead is doing, or why it did not land. */
  detail?: string
  since?: number
}

/** A landing speaks for its task until the agent needs the user, or has done something since it ended. */
function isLandingNews(task: Task, { at }: Landing, lead: Session | undefined): boolean {
  if (isLanding(task)) return lead?.state !== 'waiting'
  return !lead || (!isAtWork(lead) && lead.since <= at)
}

export function standingOf<Lead extends Session>(
  task: Held<Task> | undefined,
  sessions: readonly Lead[],
): Standing<Lead> {
  const lead = leadOf(sessions.filter(({ role, state }) => !role || state !== 'exited'))
  if (task?.isStale || (lead && lookOf(lead) === 'stale'))
    return { lead, look: 'stale', word: WORDS.stale, isUnread: false }
  const own = {
    lead,
    detail: lead?.detail,
    since: lead?.since,
    isUnread: sessions.some(({ unread }) => unread),
  }
  if (task?.operation) return { ...own, look: 'starting', word: capitalised(task.operation) }
  if (task?.archived) return { look: 'exited', word: 'Archived', isUnread: false }
  if (task?.missing) return { ...own, look: 'failed', word: 'Missing' }
  if (task?.landing && isLandingNews(task, task.landing, lead))
    return {
      ...own,
      ...LANDING_LOOKS[task.landing.state],
      detail: task.landing.reason,
      since: task.landing.at,
    }
  return lead
    ? { ...own, look: lookOf(lead), word: WORDS[lookOf(lead)] }
    : { ...own, look: 'idle', word: 'No session' }
}
