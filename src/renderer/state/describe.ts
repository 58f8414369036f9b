import type { Evidence, Session } from '@shared/model'

/** A state as people see it: an idle agent is told apart by how its last turn ended. */
export type Look = Session['state'] | NonNullable<Session['outcome']> | 'stale'

export const WORDS: Record<Look, string> = {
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
const BY_URGENCY = Object.keys(WORDS)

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

/** Muster ended while it was at work. */
export const wasCutOff = ({ state, outcome, detail = '' }: Session): boolean =>
  state === 'exited' && outcome === 'interrupted' && detail.startsWith('Cut off')

export function lookOf(session: Session & { isStale?: boolean }): Look {
  const { state, outcome, isStale } = session
  if (isStale) return 'stale'
  if (wasCutOff(session)) return 'interrupted'
  if (state === 'idle') return outcome ?? state
  return state === 'exited' && outcome === 'failed' ? outcome : state
}

export const nameOf = ({ guest, name }: Session): string => (guest && !guest.exited ? guest.name : name)

export const isAtWork = ({ state }: Session): boolean => state === 'busy' || state === 'waiting'

/** Live agents and news come first, then work that was cut off, then plain shells, then what has ended. */
function tierOf(session: Session): number {
  if (session.state === 'exited' && !session.unread) return wasCutOff(session) ? 1 : 3
  return session.evidence === 'foreground' && !session.outcome && session.role !== 'setup' ? 2 : 0
}

/** The session that speaks for a task. */
export function leadOf<One extends Session>(sessions: readonly One[]): One | undefined {
  const rank = (session: Session): number =>
    tierOf(session) * BY_URGENCY.length + BY_URGENCY.indexOf(lookOf(session))
  return sessions.toSorted((a, b) => rank(a) - rank(b))[0]
}

/** Those that wait, longest first, and then those with something unread. */
export function needingYou<One extends Session>(sessions: readonly One[]): One[] {
  const waits = (session: Session): number => Number(session.state === 'waiting')
  return sessions
    .filter((session) => waits(session) || session.unread)
    .sort((a, b) => waits(b) - waits(a) || a.since - b.since)
}
