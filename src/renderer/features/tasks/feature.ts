import { hasFiles } from '@/engine/checkout'
import { useClients } from '@/engine/connection'
import { useEngine } from '@/engine/store'
import type { Feature, Tab } from '@/shell/feature'
import { tabWith } from '@/shell/layout/layout'
import { currentLayout, useWorkspace } from '@/shell/store'
import { MemoryBanner, ReadinessBanners, WarningsBanner } from './TaskBanners'
import { TaskPage } from './TaskPage'
import { TaskGroup } from './TaskPalette'
import { BudgetMark } from './budget/BudgetMark'
import { TASK_COMMANDS } from './commands'
import { TASK_MENU } from './menu'
import { ProcessesPage } from './processes/ProcessesPage'
import { ProcessesPanel } from './processes/ProcessesPanel'
import { TaskTools } from './processes/TaskTools'
import { warnOfMemory } from './processes/actions'
import { TimelineButton } from './timeline/TimelineButton'
import { TimelinePanel } from './timeline/TimelinePanel'

function focus(): { taskId?: string; tab?: Tab } {
  const { current } = useWorkspace.getState()
  const layout = currentLayout()
  const isArchived = useEngine.getState().tasks[current ?? '']?.archived
  return { taskId: current, tab: isArchived ? undefined : tabWith(layout, layout.focused) }
}

export const tasks = {
  views: { task: { Page: TaskPage, focus, isUselessOnPhone: (current) => !current } },
  panels: {
    processes: { Content: ProcessesPanel, appliesTo: hasFiles },
    timeline: { Content: TimelinePanel, appliesTo: () => true },
  },
  commands: TASK_COMMANDS,
  menus: { task: TASK_MENU },
  slots: {
    palette: [{ order: 10, Part: TaskGroup }],
    taskMarks: [{ order: 6, Part: BudgetMark }],
    taskTools: [
      { order: 40, Part: TaskTools },
      { order: 50, Part: TimelineButton },
    ],
    taskBanners: [
      { order: 10, Part: ReadinessBanners },
      { order: 30, Part: MemoryBanner },
      { order: 90, Part: WarningsBanner },
    ],
  },
  settingsPages: [
    { order: 110, name: 'Processes', Page: ProcessesPage, topics: ['Memory warning', 'Spare list'] },
  ],
  start() {
    useEngine.subscribe(warnOfMemory)
    // A folder further up can be moved without any event.
    window.addEventListener('focus', () => {
      for (const client of Object.values(useClients.getState())) client.notify('tasks.check', {})
    })
  },
} satisfies Feature
