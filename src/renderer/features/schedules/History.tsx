import type { ReactElement } from 'react'
import type { ScheduleEvent } from '@shared/schedules'
import { useEngine } from '@/engine/store'
import { showWithTimeline } from '@/features/tasks/timeline/show'
import { StateIcon } from '@/ui/StateIcon'
import { formatRun } from './NextRuns'
import { outcomeOf } from './outcome'

function Entry({ event }: { event: ScheduleEvent }): ReactElement {
  const task = useEngine((state) => state.tasks[event.taskId ?? ''])
  const { look, word } = outcomeOf(event, task)
  const text = event.kind === 'queued' ? (task?.scheduled?.reply ?? task?.reason) : event.text
  const content = (
    <>
      <span className="flex w-32 shrink-0 items-center gap-2">
        <StateIcon look={look} />
        {word}
      </span>
      <span className="line-clamp-2 min-w-0 flex-1 wrap-anywhere text-soft phone:order-last phone:basis-full">
        {text}
      </span>
      {/* A run that was made up did not happen when it was due. */}
      <time className="ml-auto shrink-0 text-faint tabular-nums">
        {formatRun(event.kind === 'queued' ? event.at - (event.at % 60_000) : event.dueAt)}
      </time>
    </>
  )
  const frame = 'flex w-full items-start gap-x-3 rounded-md px-1.5 py-1 text-left phone:flex-wrap'
  return (
    <li>
      {task ? (
        <button type="button" className={`${frame} hover:bg-hover`} onClick={() => showWithTimeline(task.id)}>
          {content}
        </button>
      ) : (
        <div className={frame}>{content}</div>
      )}
    </li>
  )
}

/** Newest first. */
export function History({ events }: { events: ScheduleEvent[] }): ReactElement {
  if (events.length === 0) return <p className="text-xs text-faint">It has not run yet.</p>
  return (
    <div className="flex flex-col gap-1 text-xs">
      <p aria-hidden className="text-faint">
        Earlier runs
      </p>
      <ol aria-label="Earlier runs" className="-mx-1.5">
        {events.toReversed().map((event) => (
          <Entry key={`${event.kind} ${event.dueAt} ${event.taskId}`} event={event} />
        ))}
      </ol>
    </div>
  )
}
