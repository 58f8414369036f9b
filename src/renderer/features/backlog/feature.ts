import { backlogOf } from '@/engine/backlog'
import { useEngine } from '@/engine/store'
import { always } from '@/shell/commands/resolvers'
import type { Feature } from '@/shell/feature'
import { showView } from '@/shell/navigation'
import { useWorkspace } from '@/shell/store'
import { BacklogStatus } from './BacklogStatus'
import { PauseBanners } from './PauseBanners'
import { PauseButton } from './PauseButton'
import { GraphPage } from './graph/GraphPage'
import { TimelineLanding } from './landing/TimelineLanding'
import { BudgetButton } from './limits/BudgetButton'
import { LimitsStatus } from './limits/LimitsStatus'
import { LIMIT_COMMANDS } from './limits/commands'
import { pauseBacklog, resumeBacklog } from './pausing'
import { NewsBanner } from './report/NewsBanner'
import { ReportPage } from './report/ReportPage'
import { followNews, restoreSeenNews } from './report/news'

declare module '@/shell/feature' {
  interface Views {
    graph: true
    report: true
  }
}

export const backlog = {
  views: {
    graph: {
      Page: GraphPage,
      title: 'Graph',
      focus: () => ({ taskId: useWorkspace.getState().selectedCard }),
    },
    report: { Page: ReportPage, title: 'While you were away' },
  },
  commands: {
    ...LIMIT_COMMANDS,
    'go.graph': always(() => showView('graph')),
    'go.report': always(() => showView('report')),
    'backlog.pause': () => (backlogOf(useEngine.getState()).running.length > 0 ? pauseBacklog : undefined),
    'backlog.resume': () => (backlogOf(useEngine.getState()).paused.length > 0 ? resumeBacklog : undefined),
  },
  slots: {
    backlogTools: [
      { order: 5, Part: BudgetButton },
      { order: 10, Part: PauseButton },
    ],
    status: [
      { order: 10, Part: BacklogStatus },
      { order: 11, Part: LimitsStatus },
    ],
    notices: [
      { order: 20, Part: PauseBanners },
      { order: 30, Part: NewsBanner },
    ],
    landing: [{ order: 10, Part: TimelineLanding }],
  },
  restore: restoreSeenNews,
  start: followNews,
} satisfies Feature
