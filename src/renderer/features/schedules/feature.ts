import { always } from '@/shell/commands/resolvers'
import type { Feature } from '@/shell/feature'
import { showView } from '@/shell/navigation'
import { RepeatChip } from './RepeatChip'
import { ReportedSchedules } from './ReportedSchedules'
import { ScheduleMark } from './ScheduleMark'
import { SchedulesPage } from './SchedulesPage'
import { StoppedBanner } from './StoppedBanner'
import { newSchedule } from './actions'
import { restoreUnsaved } from './form'

declare module '@/shell/feature' {
  interface Views {
    schedules: true
  }
}

export const schedules = {
  views: { schedules: { Page: SchedulesPage, title: 'Schedules' } },
  commands: {
    'go.schedules': always(() => showView('schedules')),
    'schedule.new': always(newSchedule),
  },
  slots: {
    newTaskChoices: [{ order: 10, Part: RepeatChip }],
    notices: [{ order: 25, Part: StoppedBanner }],
    reportedSchedules: [{ order: 10, Part: ReportedSchedules }],
    taskMarks: [{ order: 4, Part: ScheduleMark }],
  },
  restore: restoreUnsaved,
} satisfies Feature
