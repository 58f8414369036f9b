import { localTimeZone, momentIn } from '@shared/cron'
import type { Project, Task } from '@shared/model'
import type { Schedule } from '@shared/schedule-contract'
import { PAUSE_REASONS } from '@shared/schedules'
import type { ScheduleEvent } from '@shared/schedules'
import { oneLine } from '@shared/text'
import { SHORT_ID } from './lookup'
import { indented, withOutput } from './output'
import { inColumns } from './table'

const TEXT_LENGTH = 300

const whenOf = ({ words, timeZone }: Schedule): string =>
  timeZone === localTimeZone() ? words : `${words} (${timeZone})`

function outcomeOf(event: ScheduleEvent | undefined, tasks: Task[]): string {
  if (event?.kind !== 'queued') return event?.kind ?? ''
  const task = tasks.find(({ id }) => id === event.taskId)
  if (task?.scheduled?.hasArchivedItself) return 'changed nothing'
  return task?.stage ?? 'deleted'
}

export function formatSchedules(schedules: Schedule[], tasks: Task[], projects: Project[]): string {
  if (schedules.length === 0)
    return 'No task recurs. Make one with: muster schedule "every weekday at 9" "Update the dependencies"'
  const rows = schedules.map((schedule) => {
    const { id, title, task, history, nextRuns } = schedule
    return [
      id.slice(0, SHORT_ID),
      title,
      projects.find((project) => project.id === task.projectId)?.name ?? '',
      nextRuns[0] ? momentIn(localTimeZone(), nextRuns[0]) : 'paused',
      outcomeOf(history.at(-1), tasks),
      whenOf(schedule),
    ]
  })
  return inColumns([['ID', 'TITLE', 'PROJECT', 'NEXT', 'LAST', 'WHEN'], ...rows]).join('\n')
}

/** Its next runs are in this machine's time. */
export function formatTiming(schedule: Schedule): string {
  const { pause, nextRuns, timeZone, cron } = schedule
  const heading = timeZone === localTimeZone() ? 'Next runs:' : 'Next runs, in your time:'
  const runs = nextRuns.map((at) => momentIn(localTimeZone(), at)).join('\n')
  return `${whenOf(schedule)}  [${cron}]\n${pause ? PAUSE_REASONS[pause.by] : withOutput(heading, runs)}`
}

export function formatSchedule(schedule: Schedule, tasks: Task[]): string {
  const { title, task, history, timeZone, makesUp } = schedule
  const events = history.map((event) => {
    if (event.kind !== 'queued') return oneLine(event.text, TEXT_LENGTH)
    const run = `${momentIn(timeZone, event.at - (event.at % 60_000))}  ${event.taskId?.slice(0, SHORT_ID)}`
    return `${run}  ${outcomeOf(event, tasks)}`
  })
  return [
    title,
    formatTiming(schedule),
    !makesUp && 'A missed run is not made up.',
    task.prompt && `Prompt:\n${indented(task.prompt)}`,
    events.length > 0 && withOutput('History:', events.join('\n')),
  ]
    .filter(Boolean)
    .join('\n')
}
