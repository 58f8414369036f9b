import { clsx } from 'clsx'
import { Ellipsis, Pause, Pencil, Play } from 'lucide-react'
import type { ReactElement } from 'react'
import { localTimeZone } from '@shared/cron'
import type { Schedule } from '@shared/schedule-contract'
import { PAUSE_REASONS } from '@shared/schedules'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { join } from '@/engine/words'
import { HostLabel } from '@/features/hosts/HostLabel'
import { IconButton } from '@/ui/Button'
import { ContextMenu, DropdownMenu } from '@/ui/Menu'
import { RowButton } from '@/ui/RowButton'
import { StateIcon } from '@/ui/StateIcon'
import { onKeys } from '@/ui/keys'
import { attempt } from '@/ui/overlays'
import { History } from './History'
import { NextRuns, formatRun, zoneName } from './NextRuns'
import { askToRemove, editSchedule, scheduleMenu, togglePause } from './actions'
import { toggleOpened, useOpened } from './opened'
import { outcomeOf } from './outcome'

export function ScheduleRow({ schedule }: { schedule: Held<Schedule> }): ReactElement {
  const { id, host, title, words, timeZone, task, pause, nextRuns, history, isStale } = schedule
  const project = useEngine(
    ({ projects }) => Object.keys(projects).length > 1 && projects[task.projectId]?.name,
  )
  const last = history.at(-1)
  const lastTask = useEngine((state) => state.tasks[last?.taskId ?? ''])
  const outcome = last && outcomeOf(last, lastTask)
  const isOpen = useOpened((state) => state.id === id)
  const next = nextRuns[0] ? `Next: ${formatRun(nextRuns[0])}` : 'Paused'
  return (
    <li>
      <ContextMenu entries={() => scheduleMenu(schedule)}>
        <div className="relative flex items-center gap-3 py-2 pr-2.5 pl-3 hover:bg-hover">
          <span className="mt-0.5 self-start phone:mt-1">
            <StateIcon look={isStale ? 'stale' : pause ? 'held' : 'queued'} />
          </span>
          <div className="flex min-w-0 flex-1 flex-col gap-0.5">
            <div className="flex items-center gap-2">
              <RowButton
                aria-expanded={isOpen}
                className={clsx(pause && 'text-soft')}
                onClick={() => toggleOpened(id)}
                onKeyDown={onKeys({ Delete: () => askToRemove(schedule) })}
              >
                {title}
              </RowButton>
              {project && (
                <span className="max-w-32 shrink-0 truncate text-xs text-faint phone:hidden">{project}</span>
              )}
              <HostLabel host={host} />
            </div>
            <p className="text-xs wrap-anywhere text-soft">
              {words}
              {timeZone !== localTimeZone() && ` · ${zoneName(timeZone)}`}
            </p>
            <p className="hidden flex-wrap gap-x-3 text-xs text-faint phone:flex">
              <span>{next}</span>
              {outcome && <span>Last: {outcome.word}</span>}
            </p>
          </div>
          <div className="flex shrink-0 flex-col items-end gap-0.5 text-xs text-faint tabular-nums phone:hidden">
            <span className={clsx('leading-4.5', pause && pause.by !== 'user' && 'text-warn')}>{next}</span>
            <span
              className={clsx(
                outcome?.look === 'failed' && 'text-bad',
                outcome?.look === 'waiting' && 'text-warn',
              )}
            >
              {outcome ? `Last: ${outcome.word}` : 'Has not run yet'}
            </span>
          </div>
          <div className="relative flex shrink-0 gap-0.5">
            <IconButton label="Edit" className="phone:hidden" onClick={() => editSchedule(schedule)}>
              <Pencil />
            </IconButton>
            <IconButton
              label={pause ? 'Resume' : 'Pause'}
              onClick={() => attempt(() => togglePause(schedule))}
            >
              {pause ? <Play /> : <Pause />}
            </IconButton>
            <DropdownMenu entries={() => scheduleMenu(schedule)}>
              <IconButton label="More">
                <Ellipsis />
              </IconButton>
            </DropdownMenu>
          </div>
        </div>
      </ContextMenu>
      {isOpen && (
        <div className="flex flex-col gap-3 pt-2 pr-3 pb-3 pl-9.5 phone:pl-3">
          <p className="line-clamp-6 border-l-2 pl-2 text-xs wrap-anywhere whitespace-pre-wrap select-text">
            {task.prompt || join(task.command ?? [])}
          </p>
          {pause ? (
            <p className="text-xs text-soft">{PAUSE_REASONS[pause.by]}</p>
          ) : (
            <NextRuns runs={nextRuns} timeZone={timeZone} />
          )}
          <History events={history} />
        </div>
      )}
    </li>
  )
}
