import { hasCheckout } from '@/engine/checkout'
import { isLanding } from '@/engine/task-look'
import { offer } from '@/features/tasks/menu'
import type { Feature } from '@/shell/feature'
import { pruneStore } from '@/ui/pruned'
import { ReviewPage } from './ReviewPage'
import { ReviewPanel } from './changes/ReviewPanel'
import { ReviewTools } from './changes/ReviewTools'
import { restoreComments, useComments } from './changes/comment-store'
import { REVIEW_ID, showReview } from './changes/show'
import { restoreReview } from './changes/store'
import { REVIEW_COMMANDS } from './commands'
import { ConflictBanner } from './conflicts/ConflictBanner'
import { showConflicts } from './conflicts/ConflictsDialog'
import { CountingStatus } from './conflicts/CountingStatus'
import { Radar } from './conflicts/Radar'
import { conflictsOf } from './conflicts/store'
import { PullMark } from './github/PullMark'
import { CannotLandBanner } from './landing/CannotLandBanner'
import { askToLand } from './landing/LandDialog'
import { LandingBanner } from './landing/LandingBanner'
import { cancelLanding } from './landing/actions'
import { canLand } from './landing/describe'
import { DiffPane } from './tab/DiffPane'
import { DiffTab } from './tab/DiffTab'

export const review = {
  panes: { diff: { Pane: DiffPane, Tab: DiffTab, exists: ({ taskId }, { tasks }) => taskId in tasks } },
  panels: { [REVIEW_ID]: { Content: ReviewPanel, appliesTo: hasCheckout, resizeLabel: 'Resize review' } },
  commands: REVIEW_COMMANDS,
  menus: {
    task: [
      { order: 10, entries: offer('Review Changes', hasCheckout, (task) => showReview(task, 'changes')) },
      { order: 13, entries: offer('Show Conflicts…', (task) => conflictsOf(task).length > 0, showConflicts) },
      { order: 15, entries: offer('Land…', canLand, askToLand) },
      { order: 16, entries: offer('Cancel Landing', isLanding, cancelLanding) },
    ],
  },
  slots: {
    background: [{ order: 10, Part: Radar }],
    status: [{ order: 90, Part: CountingStatus }],
    taskMarks: [{ order: 10, Part: PullMark }],
    taskTools: [{ order: 20, Part: ({ task }) => hasCheckout(task) && <ReviewTools task={task} /> }],
    taskBanners: [
      { order: 50, Part: LandingBanner },
      { order: 60, Part: CannotLandBanner },
      { order: 70, Part: ConflictBanner },
    ],
  },
  settingsPages: [
    {
      order: 80,
      name: 'Review',
      Page: ReviewPage,
      topics: ['Editor', 'Fetch automatically', 'Landing strategy', 'Rounds of automatic fixing'],
    },
  ],
  restore: () => Promise.all([restoreReview(), restoreComments()]),
  prune: (exists) => pruneStore(useComments, exists),
} satisfies Feature
