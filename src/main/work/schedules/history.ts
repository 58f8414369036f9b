import { momentIn } from '@shared/cron'
import type { ScheduleEvent, ScheduleNews } from '@shared/schedules'
import { plural } from '@shared/text'
import type { Row } from './row'

const MOST_EVENTS = 50
const MOST_IN_REPORT = 6
/** Missed runs are counted one by one, and no further than this. */
export const MOST_COUNTED = 1000

type Setback = Omit<ScheduleEvent, 'text' | 'kind'> & { kind: 'missed' | 'skipped' | 'failed' }

export function sentenceFor({ kind, dueAt, count, cause }: Setback, timeZone: string): string {
  const when = momentIn(timeZone, dueAt)
  const orMore = kind === 'missed' && count >= MOST_COUNTED ? ' or more' : ''
  const runs =
    count === 1 ? `The run of ${when} was` : `${plural(count, 'run')}${orMore} from ${when} on were`
  if (kind === 'missed') return `${runs} missed: ${cause}.`
  return kind === 'skipped'
    ? `${runs} skipped: the previous one was unfinished.`
    : `${runs} not queued. ${cause}`
}

export const withEvent = (row: Row, event: ScheduleEvent): Row => ({
  ...row,
  history: [...row.history, event].slice(-MOST_EVENTS),
})

/** One that only repeats the last is added to that, so that a night of them pushes nothing out. */
export function withSetback(row: Row, setback: Setback): Row {
  const last = row.history.at(-1)
  const isRepeat =
    last?.kind === setback.kind && last.taskId === setback.taskId && last.cause === setback.cause
  const whole = isRepeat ? { ...setback, dueAt: last.dueAt, count: last.count + setback.count } : setback
  return withEvent(
    { ...row, history: isRepeat ? row.history.slice(0, -1) : row.history },
    { ...whole, text: sentenceFor(whole, row.timeZone) },
  )
}

/** A run that was queued is told of by its task. */
export function newsOf(
  { id, title, task, history, pause }: Row,
  since: number,
  moreRuns = 0,
): ScheduleNews[] {
  const events = history.filter(({ at, kind }) => at > since && kind !== 'queued')
  const isHalted = pause && pause.by !== 'user'
  if (events.length + moreRuns === 0 && !isHalted) return []
  const moreEvents = Math.max(0, events.length - MOST_IN_REPORT) || undefined
  return [
    {
      scheduleId: id,
      projectId: task.projectId,
      title,
      events: events.slice(-MOST_IN_REPORT),
      moreEvents,
      moreRuns: moreRuns || undefined,
      pause,
    },
  ]
}
