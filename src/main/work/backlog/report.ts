import { reasonNow } from '@shared/agents'
import { noteSchema } from '@shared/backlog'
import type { ReportLine } from '@shared/backlog'
import type { Result } from '@shared/contract'
import type { Task } from '@shared/model'
import type { Stage, TimelineEvent } from '@shared/stage'
import { agentsOf } from '../../tasks/checkout'
import type { TaskContext } from '../../tasks/context'
import type { Transcripts } from '../../transcripts/transcripts'
import type { Reverts } from '../reverts'
import { isNote, notesOf } from './report-notes'
import { ARCHIVED_ITSELF, isPutAway, oldRuns } from '../schedules/old-runs'
import type { Schedules } from '../schedules/schedules'
import type { BacklogState } from './state'

/** How far back a report goes before there has been any unattended work. */
const DAY_MS = 24 * 3600_000
const OUTCOMES: Record<Stage, ReportLine['outcome']> = {
  landed: 'landed',
  'needs-you': 'needs-you',
  review: 'review',
  working: 'working',
  idle: 'unchanged',
  backlog: 'not-started',
}

type Finding = Pick<ReportLine, 'outcome' | 'text' | 'event' | 'receipt' | 'reply' | 'notes' | 'moreNotes'>

/** What a task's timeline has to say of the time since then: each landing, and where the task has come to. */
export function findingsOf(task: Task, events: TimelineEvent[], since: number): Finding[] {
  const recent = events.filter(({ at }) => at > since)
  const landings = recent.flatMap(({ receipt, ...event }): Finding[] =>
    receipt
      ? [
          {
            outcome: task.reverted?.commit === receipt.commit ? 'reverted' : 'landed',
            text: event.text,
            event,
            receipt,
          },
        ]
      : [],
  )
  const findings = [...landings, ...standingOf(task, events, recent, landings.length > 0)]
  const last = findings.pop()
  return last
    ? [...findings, { ...last, ...notesOf(recent.filter(({ text }) => text !== ARCHIVED_ITSELF)) }]
    : []
}

function standingOf(
  task: Task,
  events: TimelineEvent[],
  recent: TimelineEvent[],
  hasLanded: boolean,
): Finding[] {
  const { archived, scheduled, lastReply } = task
  // What its set-up made may look like work to review.
  const [stage, reason] = isPutAway(task)
    ? (['idle', ARCHIVED_ITSELF] as const)
    : [task.stage, reasonNow(task)]
  const evidence = {
    landed: hasLanded
      ? undefined
      : (recent.findLast(({ kind }) => kind === 'landing' || kind === 'pull') ?? recent.findLast(isNote)),
    idle: hasLanded
      ? undefined
      : recent.findLast(
          (event) => isNote(event) || (!task.isInBase && (event.kind === 'turn' || event.kind === 'backlog')),
        ),
    review: recent.at(-1),
    'needs-you': events.at(-1),
    working: events.at(-1),
    backlog: events.at(-1),
  }[stage]
  // The user has seen what they archived, but not a run that has archived itself.
  if (!evidence || (archived && stage !== 'landed' && !isPutAway(task))) return []
  const { at, kind, text } = evidence
  const reply = scheduled && stage === 'idle' ? (scheduled.reply ?? lastReply) : undefined
  return [{ outcome: OUTCOMES[stage], text: reason, event: { at, kind, text }, reply }]
}

/** "While you were away". */
export class Reports {
  constructor(
    private readonly context: TaskContext,
    private readonly parts: {
      state: BacklogState
      transcripts: Transcripts
      reverts: Reverts
      schedules: Schedules
    },
  ) {}

  async get(asked: number | undefined): Promise<Result<'report.get'>> {
    const { store } = this.context
    const { state, transcripts, reverts, schedules } = this.parts
    const since = asked ?? state.current.readAt ?? Date.now() - DAY_MS
    // Agents in a terminal tell their tokens only to their transcripts.
    const { byTask = [] } = (await transcripts.usage({}).catch(() => undefined)) ?? {}
    const usage = new Map(byTask.map((row) => [row.key, row]))
    const until = Date.now()
    const noted = store.timeline.tasksWith(noteSchema.shape.kind.options, since)
    const hasNews = ({ id, stage, stageSince }: Task): boolean =>
      stageSince > since ||
      noted.has(id) ||
      stage === 'needs-you' ||
      stage === 'working' ||
      stage === 'backlog'
    const tasks = store.tasks.all().filter(hasNews)
    const leftOut = oldRuns(tasks)
    const isLeftOut = new Set([...leftOut.values()].flat())
    const lines = tasks
      .filter((task) => !isLeftOut.has(task))
      .flatMap((task) => {
        const { id: taskId, projectId, title, workMs } = task
        const events = store.timeline.of(taskId)
        const last = events.findLast(({ receipt }) => receipt)?.receipt
        const counts = usage.get(taskId)
          ? [usage.get(taskId)]
          : agentsOf(store, taskId).map((agent) => agent.usage)
        const tokens = counts.reduce(
          (sum, one) => sum + (one?.inputTokens ?? 0) + (one?.outputTokens ?? 0),
          0,
        )
        // Once for each task, so that the lines add up.
        return findingsOf(task, events, since).map((finding, index): ReportLine => ({
          taskId,
          projectId,
          title,
          ...finding,
          canRevert:
            (last && finding.receipt === last && !reverts.obstacleTo(task, last.commit)) || undefined,
          ...(index === 0 && { workMs, tokens: tokens || undefined }),
        }))
      })
    lines.sort((a, b) => a.event.at - b.event.at)
    return { since, until, lines, schedules: schedules.newsSince(since, leftOut) }
  }

  markRead(until: number): void {
    const { state } = this.parts
    state.change({ readAt: Math.max(state.current.readAt ?? 0, Math.min(until, Date.now())) })
  }
}
