import { CalendarClock } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { useSchedules } from '@/engine/schedules'
import type { Held } from '@/engine/store'
import { IconButton } from '@/ui/Button'
import { showSchedule } from './opened'

/** In a run's title bar. */
export function ScheduleMark({ task }: { task: Held<Task> }): ReactElement | null {
  const schedule = useSchedules().find(({ id }) => id === task.scheduled?.scheduleId)
  if (!schedule) return null
  return (
    <IconButton label="Show its schedule" hint={schedule.words} onClick={() => showSchedule(schedule.id)}>
      <CalendarClock />
    </IconButton>
  )
}
