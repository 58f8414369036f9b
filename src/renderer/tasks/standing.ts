import type { Session, Task } from '@shared/model'
import { WORDS, leadOf, lookOf } from '../state/describe'
import type { Look } from '../state/describe'

/** How a task stands, as the sidebar, the board and the palette all show it. */
export interface Standing<Lead extends Session> {
  look: Look
  word: string
  lead?: Lead
  isUnread: boolean
}

const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1)

export function standingOf<Lead extends Session>(
  task: Task | undefined,
  sessions: readonly Lead[],
): Standing<Lead> {
  const lead = leadOf(sessions.filter(({ role, state }) => !role || state !== 'exited'))
  const own = { lead, isUnread: sessions.some(({ unread }) => unread) }
  if (task?.operation) return { ...own, look: 'starting', word: capitalised(task.operation) }
  if (task?.archived) return { look: 'exited', word: 'Archived', isUnread: false }
  if (task?.missing) return { ...own, look: 'failed', word: 'Missing' }
  return lead
    ? { ...own, look: lookOf(lead), word: WORDS[lookOf(lead)] }
    : { ...own, look: 'idle', word: 'No session' }
}
