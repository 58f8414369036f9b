// Tells an outage from bad luck: failures of one kind, in different tasks, with no success between.
import { z } from 'zod'
import type { Session, Task } from '@shared/model'

export const LONGEST_STREAK = 3

/** In a terminal, Claude Code reports these as a question, and not as a turn that has failed. */
const IS_SHUT_OUT = /\brun \/login\b|^not logged in|^credit balance|usage limit|hit your .{0,30}limit/i

export const streakSchema = z.object({ kind: z.string(), taskIds: z.array(z.string()) })
export type Streak = z.infer<typeof streakSchema>

/** Nothing for what says nothing about the next task: a question in a turn, a conflict, a usage limit, or the user's own stop. */
export function failureOf({ need, landing }: Task, agent: Session | undefined): string | undefined {
  if (need === 'failed-turn' && agent?.limit) return undefined
  if (need === 'request' && IS_SHUT_OUT.test(agent?.detail ?? '')) return 'failed-turn'
  // Before its first turn an agent asks only to be signed in or trusted, and so would every other.
  if (need === 'request') return agent?.expectsTurn ? 'cannot-begin' : undefined
  if (need === 'failed-landing')
    return landing?.failure === 'conflict' ? undefined : `${need} ${landing?.failure}`
  return need?.startsWith('failed-') ? need : undefined
}

export function withFailure(streak: Streak | undefined, kind: string, taskId: string): Streak {
  return { kind, taskIds: [...new Set([...(streak?.kind === kind ? streak.taskIds : []), taskId])] }
}
