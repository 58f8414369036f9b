import type { ReactElement } from 'react'
import { sentencesOf } from '@shared/schedules'
import type { ScheduleNews } from '@shared/schedules'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { HostLabel } from '@/features/hosts/HostLabel'
import { ActionButton } from '@/ui/ActionButton'
import { RowButton } from '@/ui/RowButton'
import { StateIcon } from '@/ui/StateIcon'
import { showSchedule } from './opened'
import { outcomeOf } from './outcome'

function Row(news: Held<ScheduleNews>): ReactElement {
  const { scheduleId: id, host, title, events, pause } = news
  const last = events.at(-1)
  return (
    <li className="relative flex items-center gap-3 py-2 pr-2.5 pl-3 hover:bg-hover">
      <span className="mt-0.5 self-start phone:mt-1">
        <StateIcon look={pause ? 'held' : last ? outcomeOf(last, undefined).look : 'idle'} />
      </span>
      <div className="flex min-w-0 flex-1 flex-col gap-0.5 wrap-anywhere [&>p]:text-xs [&>p]:text-soft">
        <div className="flex items-center gap-2">
          <RowButton onClick={() => showSchedule(id)}>{title}</RowButton>
          <HostLabel host={host} />
        </div>
        {sentencesOf(news).map((text, index) => (
          <p key={index}>{text}</p>
        ))}
      </div>
      {pause && (
        <div className="relative">
          <ActionButton run={() => engineOf({ host }).call('schedules.resume', { id })}>Resume</ActionButton>
        </div>
      )}
    </li>
  )
}

/** The report's section for runs that did not start. */
export function ReportedSchedules({ news }: { news: Held<ScheduleNews>[] }): ReactElement | null {
  if (news.length === 0) return null
  return (
    <section aria-label="Schedules" className="flex flex-col gap-1.5">
      <h2 className="flex gap-2 px-0.5 font-medium">
        Schedules <span className="font-normal text-faint tabular-nums">{news.length}</span>
      </h2>
      <ul className="divide-y overflow-hidden rounded-lg border">
        {news.map((one) => (
          <Row key={one.scheduleId} {...one} />
        ))}
      </ul>
    </section>
  )
}
