import { isAgent } from '@shared/agents'
import type { Evidence, Session } from '@shared/model'
import type { SessionLook } from '@/ui/StateIcon'

export const WORDS: Record<SessionLook, string> = {
  waiting: 'Needs you',
  busy: 'Working',
  failed: 'Failed',
  done: 'Done',
  interrupted: 'Interrupted',
  starting: 'Starting',
  stopping: 'Stopping',
  idle: 'Idle',
  unknown: 'No signal',
  exited: 'Exited',
  stale: 'Out of date',
}

export const HOW_KNOWN: Record<Evidence, string> = {
  process: 'Known from its process.',
  protocol: 'The agent says so over its own protocol.',
  osc7501: 'The agent says so to the terminal (OSC 7501).',
  'status-file': 'The agent says so in its status file.',
  hooks: 'The agent says so through a hook.',
  title: 'Read from its window title.',
  screen: 'A known dialog is on its screen.',
  foreground: 'Known from which program holds the terminal.',
  none: 'It is running but reports nothing, and Muster does not guess.',
}

export const ASLEEP = 'Asleep to save memory. Open it or prompt it to wake it.'

export function lookOf({ state, outcome, trouble, isStale }: Session & { isStale?: boolean }): SessionLook {
  if (isStale) return 'stale'
  if (state !== 'idle' && state !== 'exited') return state
  if (trouble) return trouble.kind === 'failed' ? 'failed' : 'interrupted'
  return state === 'idle' || outcome === 'failed' ? (outcome ?? state) : state
}

/** Whether there is an agent among them, and every one that has not exited sleeps. */
export function areAsleep(sessions: readonly (Session & { isStale?: boolean })[]): boolean {
  const agents = sessions.filter((session) => isAgent(session) && session.state !== 'exited')
  return agents.length > 0 && agents.every(({ asleep, isStale }) => asleep && !isStale)
}

export const nameOf = ({ guest, name }: Session): string => (guest && !guest.exited ? guest.name : name)
