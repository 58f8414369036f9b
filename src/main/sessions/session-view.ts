import { basename } from 'node:path'
import { isAgent } from '@shared/agents'
import type { Session } from '@shared/model'
import { oneLine } from '@shared/text'
import type { Run } from './run'

const DETAIL_LENGTH = 300
/** A shell command shorter than this was watched to its end. */
const NOTEWORTHY_JOB_MS = 10_000

/** Ctrl-C or a polite signal, as a process or its shell reports it. */
const wasAskedToEnd = ({ exit, turns }: Run): boolean =>
  turns.wasStopped || ['SIGINT', 'SIGTERM', 130, 143].includes(exit?.signal ?? exit?.code ?? '')

function isNews(before: Session, after: Session, run: Run, now: number): boolean {
  // A chat agent that fails is stopped on the way.
  if (before.state === 'stopping')
    return after.mode === 'chat' && after.state === 'exited' && run.hasFailed === true
  if (after.state === before.state) return false
  if (after.state === 'waiting') return true
  if (after.role) return after.outcome === 'failed'
  if (after.state !== 'idle' && after.state !== 'exited' && after.state !== 'unknown') return false
  // A restored session starts with the outcome that it had.
  if (after.state === 'idle' && run.hasOldOutcome) return false
  if (after.outcome && after.outcome !== before.outcome) return true
  return (
    before.state === 'busy' && (before.evidence !== 'foreground' || now - before.since >= NOTEWORTHY_JOB_MS)
  )
}

/** A session as clients see it, brought up to date with its run. */
export function withRun(before: Session, run: Run, now: number): Session {
  const isStoppedJob = before.role && run.status.state === 'exited' && wasAskedToEnd(run)
  const { state, evidence, detail, outcome } = isStoppedJob
    ? { ...run.status, detail: 'Stopped', outcome: undefined }
    : run.status
  const { guest } = run
  const { trouble } = run.turns
  // Of a shell that has ended, only an agent that was cut off with it can be brought back.
  const hasAgent =
    !before.role &&
    (before.provider !== 'shell' || (state === 'exited' ? trouble?.kind === 'cut-off' : guest))
  const after: Session = {
    ...before,
    state,
    evidence,
    // Stored before the exit, which a killed engine would never see.
    outcome: state === 'stopping' && run.turns.isOpen ? 'interrupted' : outcome,
    detail: (detail && oneLine(detail, DETAIL_LENGTH)) || undefined,
    since: state === before.state ? before.since : now,
    trouble: hasAgent ? trouble : undefined,
    jobs: run.status.jobs,
    pid: run.pid,
    asleep: run.isAsleep || undefined,
    lock: run.lock,
    limit: state === 'busy' ? undefined : before.limit,
    capabilities: run.capabilities.length > 0 ? run.capabilities : undefined,
    rewound: state === 'busy' ? undefined : before.rewound,
    // What is chosen for a session that has exited is for its next launch.
    ...(before.state !== 'exited' && run.choices),
    usage: run.usage ?? before.usage,
    conversationId: run.conversationId,
    exit: run.exit,
    stop: run.stopEvidence,
    memoryOverLimit: run.exit ? undefined : before.memoryOverLimit,
    guest: guest && {
      provider: guest.provider.id,
      name:
        guest.provider.kind === 'agent' ? guest.provider.name : oneLine(basename(guest.argv[0] ?? ''), 40),
      exited: guest.exited,
    },
  }
  const hasResumedWork = state === 'busy' && before.state !== 'busy'
  return { ...after, unread: isNews(before, after, run, now) || (before.unread && !hasResumedWork) }
}

/** What Muster's own end, however it came, makes of a session that was running. */
export function cutOff(was: Session, hasFirstPrompt: boolean, detail: string): Partial<Session> | undefined {
  const isInTurn =
    was.pid !== undefined &&
    (was.state === 'busy' ||
      (was.state === 'waiting' && !was.expectsTurn) ||
      (was.state === 'stopping' && was.outcome === 'interrupted'))
  if (!isAgent(was) || !(isInTurn || (was.expectsTurn && hasFirstPrompt))) return undefined
  return { outcome: 'interrupted', detail, trouble: { kind: 'cut-off', detail }, unread: true }
}

/** A session that was still running when its engine died. */
export const orphaned = (now: number): Partial<Session> => ({
  state: 'exited',
  evidence: 'process',
  since: now,
  asleep: undefined,
  guest: undefined,
  lock: undefined,
  jobs: undefined,
  memoryOverLimit: undefined,
  detail: undefined,
})
