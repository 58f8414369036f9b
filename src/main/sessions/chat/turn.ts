// The state of a chat session and its turn lock: pure, so that every order of events can be tested.
import type { Lock } from '@shared/chat'
import type { Outcome } from '@shared/model'
import type { Hold } from '../task-environment'
import type { Status } from '../state'

export interface Turn {
  phase: 'starting' | 'ready' | 'stopping' | 'exited'
  hold?: Hold
  lock?: Lock
  /** The preparation step or tool that is running. */
  activity?: string
  /** The titles of its open requests. */
  asking: readonly string[]
  subagents: number
  jobs?: number
  ending?: { outcome: Outcome; detail?: string }
}

export type TurnSignal =
  | { type: 'held'; hold?: Hold }
  | { type: 'ready' }
  | { type: 'locked'; lock: Lock }
  /** Releases a lock that held no turn. */
  | { type: 'changed' }
  | { type: 'activity'; activity?: string }
  | { type: 'asking'; titles: readonly string[] }
  | { type: 'subagents' | 'jobs'; count: number }
  /** From the agent. */
  | { type: 'turn-started' }
  | { type: 'turn-ended'; outcome: Outcome; detail?: string }
  /** From Muster: the agent never got this turn. */
  | { type: 'abandoned'; outcome: Outcome; detail?: string }
  | { type: 'stopping'; failure?: string }
  | { type: 'exited'; failure?: string }

export const firstTurn = (ending?: Turn['ending']): Turn => ({
  phase: 'starting',
  asking: [],
  subagents: 0,
  ending,
})

export function lockOf({ phase, lock, subagents, asking }: Turn): Lock | undefined {
  if (phase !== 'ready') return undefined
  const isAtWork = subagents > 0 || asking.length > 0
  return isAtWork && (!lock || lock === 'changing') ? 'turn' : lock
}

export function advance(turn: Turn, signal: TurnSignal): Turn {
  const { phase, lock } = turn
  if (phase === 'exited' || (phase === 'stopping' && signal.type !== 'exited')) return turn
  switch (signal.type) {
    case 'held':
      return { ...turn, hold: signal.hold }
    case 'ready':
      return { ...turn, phase: 'ready', hold: undefined }
    case 'locked':
      return {
        ...turn,
        lock: signal.lock,
        activity: undefined,
        ending: signal.lock === 'changing' ? turn.ending : undefined,
      }
    case 'changed':
      return lock === 'changing' ? { ...turn, lock: undefined } : turn
    case 'activity':
      return { ...turn, activity: signal.activity }
    case 'asking':
      return { ...turn, asking: signal.titles }
    case 'subagents':
      return { ...turn, subagents: signal.count }
    case 'jobs':
      return { ...turn, jobs: signal.count || undefined }
    case 'turn-started':
      return lock && lock !== 'changing' ? turn : { ...turn, lock: 'turn', ending: undefined }
    case 'turn-ended':
    case 'abandoned': {
      // A late word from the turn before must not release the lock of the one being prepared.
      const isOurs =
        lock === 'turn' || lock === 'compacting' || (lock === 'preparing' && signal.type === 'abandoned')
      return isOurs
        ? {
            ...turn,
            lock: undefined,
            activity: undefined,
            ending: { outcome: signal.outcome, detail: signal.detail },
          }
        : turn
    }
    case 'stopping':
    case 'exited': {
      if (phase === 'stopping') return { ...turn, phase: 'exited' }
      const wasAtWork = ![undefined, 'changing'].includes(lockOf(turn))
      const cutShort = wasAtWork ? { outcome: 'interrupted' as const } : turn.ending
      return {
        ...turn,
        phase: signal.type,
        ending: signal.failure ? { outcome: 'failed', detail: signal.failure } : cutShort,
      }
    }
  }
}

export function statusOfTurn({ phase, hold, lock, activity, asking, subagents, jobs, ending }: Turn): Status {
  if (phase === 'exited') return { state: 'exited', evidence: 'process', ...ending }
  if (phase === 'stopping') return { state: 'stopping', evidence: 'process' }
  if (phase === 'starting')
    return { state: hold?.needsUser ? 'waiting' : 'starting', evidence: 'process', detail: hold?.detail }
  if (asking.length > 0) return { state: 'waiting', evidence: 'protocol', detail: asking[0] }
  if (lock === 'preparing') return { state: 'busy', evidence: 'process', detail: activity }
  if (lock === 'turn') return { state: 'busy', evidence: 'protocol', detail: activity }
  if (lock === 'compacting')
    return { state: 'busy', evidence: 'protocol', detail: 'Compacting the conversation' }
  return subagents > 0
    ? { state: 'busy', evidence: 'protocol', detail: 'A subagent is running' }
    : { state: 'idle', evidence: 'protocol', jobs, ...ending }
}
