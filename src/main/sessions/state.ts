// The state function: pure, so that every order of signals can be tested.
import type { Evidence, Outcome, State } from '@shared/model'
import type { AgentSignal, Reading, Source } from '../providers/signals'
import type { Hold } from './task-environment'

export type Signal =
  | AgentSignal
  /** A shell's foreground: its prompt (null) or a job. At the prompt, whatever a job said is forgotten. */
  | { type: 'job'; command: string | null; isAgent?: boolean; silentEnd?: Outcome }
  /** Something to show beside "idle", such as a command that outlived an interrupt. */
  | { type: 'note'; text?: string }
  /** Why it has not been launched yet. */
  | { type: 'held'; hold?: Hold }
  /** The time for a first signal has passed. */
  | { type: 'settled' }
  | { type: 'stopping' }
  | { type: 'exited'; failure?: string }

export interface Facts {
  phase: 'running' | 'stopping' | 'exited'
  isSettled: boolean
  /** It was launched with a prompt, so an early "idle" only means that it has not begun. */
  expectsTurn: boolean
  /** Until its first turn, a busy title only means that it is starting up. */
  titleSpinsAtStart?: boolean
  silentEnd?: Outcome
  hasReported: boolean
  readings: Partial<Record<Source, Reading>>
  records: ReadonlyMap<string, Reading>
  subagents: ReadonlySet<string>
  screen: { dialog?: string; startupMenu?: string }
  note?: string
  hold?: Hold
  job?: { command: string | null; isAgent?: boolean }
  isTurnOpen: boolean
  ending?: { outcome: Outcome; detail?: string }
}

export interface Status {
  state: State
  evidence: Evidence
  detail?: string
  outcome?: Outcome
  /** Of a chat agent that is idle. */
  jobs?: number
}

const MOST_RECORDS = 256
const STRONGEST_FIRST: Source[] = ['protocol', 'osc7501', 'status-file', 'hooks', 'title']
const SILENCE = {
  hasReported: false,
  readings: {},
  records: new Map(),
  subagents: new Set<string>(),
  screen: {},
  isTurnOpen: false,
}

export function initialFacts(
  launch: Pick<Facts, 'expectsTurn' | 'silentEnd' | 'titleSpinsAtStart' | 'ending'>,
): Facts {
  return { ...SILENCE, ...launch, phase: 'running', isSettled: false }
}

function strongest({ readings, titleSpinsAtStart }: Facts): (Reading & { source: Source }) | undefined {
  const source = STRONGEST_FIRST.find((candidate) => readings[candidate])
  const reading = source && readings[source]
  if (!source || !reading) return undefined
  const isStartUpSpin = source === 'title' && titleSpinsAtStart && reading.activity === 'busy'
  return isStartUpSpin ? { activity: 'idle', source } : { ...reading, source }
}

const without = (facts: Facts, source: Source): Facts => ({
  ...facts,
  readings: { ...facts.readings, [source]: undefined },
})

function applyReading(facts: Facts, source: Source, reading: Reading | null): Facts {
  if (!reading)
    return source === 'osc7501' ? { ...without(facts, source), records: new Map() } : without(facts, source)

  // Hooks miss interrupts and approvals, so a title that changes after one is the newer truth.
  const { hooks, title } = facts.readings
  const isNews = source === 'title' && reading.activity !== title?.activity
  const agrees = hooks?.activity === reading.activity || (hooks?.activity === 'waiting' && reading.orWaiting)
  const { readings } = isNews && !agrees ? without(facts, 'hooks') : facts

  const { outcome, detail } = reading
  const ending = outcome && {
    outcome,
    detail: outcome === 'failed' ? (detail ?? facts.ending?.detail) : undefined,
  }
  return {
    ...facts,
    hasReported: true,
    readings: { ...readings, [source]: reading },
    ending: ending ?? facts.ending,
  }
}

function cutShort(facts: Facts, ending: NonNullable<Facts['ending']>): Facts['ending'] {
  const { state, evidence } = statusOf(facts)
  return (state === 'busy' || state === 'waiting') && evidence !== 'foreground' ? ending : facts.ending
}

function apply(facts: Facts, signal: Signal): Facts {
  switch (signal.type) {
    case 'reading':
      return applyReading(facts, signal.source, signal.reading)
    case 'record': {
      // Clearing "a" also clears "a/b".
      const kept = [...facts.records].filter(
        ([id]) => id !== signal.id && (signal.reading || !id.startsWith(`${signal.id}/`)),
      )
      const added =
        signal.reading && signal.reading.activity !== 'idle' ? [[signal.id, signal.reading] as const] : []
      return { ...facts, records: new Map([...kept, ...added].slice(-MOST_RECORDS)) }
    }
    case 'subagent': {
      const others = [...facts.subagents].filter((id) => id !== signal.id)
      return {
        ...facts,
        subagents: new Set((signal.isRunning ? [...others, signal.id] : others).slice(-MOST_RECORDS)),
      }
    }
    case 'prompted':
      return { ...facts, isTurnOpen: true, ending: undefined, titleSpinsAtStart: false }
    case 'held':
      return { ...facts, hold: signal.hold }
    case 'note':
      return { ...facts, note: signal.text }
    case 'tool-finished':
      // A command can finish long after its turn was interrupted.
      return strongest(facts)?.activity === 'idle'
        ? facts
        : applyReading(facts, 'hooks', { activity: 'busy' })
    case 'screen': {
      const { dialog, startupMenu } = signal
      const wasAnswered = facts.screen.dialog && !dialog && facts.readings.hooks?.activity === 'waiting'
      return { ...(wasAnswered ? without(facts, 'hooks') : facts), screen: { dialog, startupMenu } }
    }
    case 'job': {
      const { command, isAgent, silentEnd } = signal
      if (command !== null) return { ...facts, job: { command, isAgent }, silentEnd, ending: undefined }
      const ending = cutShort(facts, {
        outcome: 'failed',
        detail: 'The agent exited in the middle of a turn',
      })
      return { ...facts, ...SILENCE, job: { command }, ending }
    }
    case 'settled':
      return { ...facts, isSettled: true, expectsTurn: false, titleSpinsAtStart: false }
    case 'stopping':
      return { ...facts, phase: 'stopping', ending: cutShort(facts, { outcome: 'interrupted' }) }
    case 'exited': {
      const failure = facts.phase === 'running' && signal.failure
      // An agent that is told to quit in the middle of a turn exits with 0.
      const unended = facts.isTurnOpen ? cutShort(facts, { outcome: 'interrupted' }) : undefined
      return {
        ...facts,
        phase: 'exited',
        ending: failure ? { outcome: 'failed', detail: failure } : (facts.ending ?? unended),
      }
    }
    case 'command-started':
    case 'conversation':
      return facts
  }
}

/** The screen and the status file are read later, and a short turn can end while they still show its dialog. */
function answered(facts: Facts): Facts {
  const isStale = facts.readings['status-file']?.activity === 'waiting'
  return {
    ...(isStale ? without(facts, 'status-file') : facts),
    screen: { ...facts.screen, dialog: undefined },
  }
}

export function reduce(before: Facts, signal: Signal): Facts {
  if (before.phase === 'exited' || (before.phase === 'stopping' && signal.type !== 'exited')) return before
  const facts = apply(before, signal)
  const [was, is] = [strongest(before)?.activity, strongest(facts)]
  if (!is) return facts
  // A title can show work a moment before a stronger source has left its first "idle".
  const expectsTurn = facts.expectsTurn && (is.activity !== 'busy' || is.source === 'title')
  if (is.activity === was) return { ...facts, expectsTurn }

  if (is.activity === 'busy') {
    const isNewTurn = was !== 'waiting'
    return {
      ...(was === 'waiting' && is.source === 'osc7501' ? answered(facts) : facts),
      expectsTurn,
      ending: isNewTurn ? undefined : facts.ending,
    }
  }
  if (is.activity === 'waiting' || was === undefined) return facts
  const silentEnd = facts.isTurnOpen && facts.silentEnd ? { outcome: facts.silentEnd } : undefined
  const rested = facts.readings.hooks?.activity === 'idle' ? facts : without(facts, 'hooks')
  return {
    ...rested,
    expectsTurn: facts.expectsTurn && is.source !== 'title',
    isTurnOpen: false,
    ending: facts.ending ?? silentEnd,
  }
}

/** Reasons to need the user that hold whatever the main state says. */
function blockingStatus(facts: Facts, main: ReturnType<typeof strongest>): Status | undefined {
  const { readings, records, screen } = facts
  const waiting = (evidence: Evidence, detail?: string): Status => ({ state: 'waiting', evidence, detail })
  const hookDetail = readings.hooks?.activity === 'waiting' ? readings.hooks.detail : undefined
  const blocked = [...records.values()].find(({ activity }) => activity === 'waiting')

  if (main?.activity === 'waiting') {
    const ownDetail = main.source === 'status-file' ? undefined : main.detail
    return waiting(main.source, ownDetail ?? hookDetail ?? blocked?.detail ?? screen.dialog ?? main.detail)
  }
  if (blocked) return waiting('osc7501', blocked.detail ?? screen.dialog)
  if (main?.activity === 'busy' && main.source !== 'hooks') return undefined
  if (readings['status-file']?.activity === 'waiting')
    return waiting('status-file', screen.dialog ?? readings['status-file'].detail)
  const dialog = screen.dialog ?? (facts.hasReported || facts.job ? undefined : screen.startupMenu)
  return dialog ? waiting('screen', dialog) : undefined
}

function workingStatus(
  { readings, records, subagents }: Facts,
  main: ReturnType<typeof strongest>,
): Status | undefined {
  const busy = (evidence: Evidence, detail?: string): Status => ({ state: 'busy', evidence, detail })
  if (main?.activity === 'busy') {
    return busy(
      main.source,
      main.detail ?? (readings.hooks?.activity === 'busy' ? readings.hooks.detail : undefined),
    )
  }
  const [record] = records.values()
  if (record) return busy('osc7501', record.detail ?? 'A subagent is running')
  // A status file covers subagents itself, and also sees the ends that their hooks miss.
  return subagents.size > 0 && !readings['status-file'] ? busy('hooks', 'A subagent is running') : undefined
}

export function statusOf(facts: Facts): Status {
  const { phase, ending, job, note, hold } = facts
  if (phase === 'stopping') return { state: 'stopping', evidence: 'process' }
  if (phase === 'exited') return { state: 'exited', evidence: 'process', ...ending }
  if (hold)
    return { state: hold.needsUser ? 'waiting' : 'starting', evidence: 'process', detail: hold.detail }

  const main = strongest(facts)
  const active = blockingStatus(facts, main) ?? workingStatus(facts, main)
  if (active) return active
  if (main && (ending || !facts.expectsTurn)) {
    return { state: 'idle', evidence: main.source, outcome: ending?.outcome, detail: ending?.detail ?? note }
  }
  if (job?.command === null) return { state: 'idle', evidence: 'foreground', ...ending }
  if (job && !job.isAgent) return { state: 'busy', evidence: 'foreground', detail: job.command }
  return facts.isSettled ? { state: 'unknown', evidence: 'none' } : { state: 'starting', evidence: 'process' }
}
