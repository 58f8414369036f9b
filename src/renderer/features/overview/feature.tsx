import type { ReactElement } from 'react'
import { isUnstarted } from '@/engine/checkout'
import { useEngine } from '@/engine/store'
import { always, given, taskThat } from '@/shell/commands/resolvers'
import type { Feature } from '@/shell/feature'
import { showView } from '@/shell/navigation'
import { useWorkspace } from '@/shell/store'
import { useIsPhone } from '@/ui/phone'
import { BottomBar } from './BottomBar'
import { StatusBar } from './StatusBar'
import { Announcer } from './announcer/Announcer'
import { askToStopEverything } from './background/stop-everything'
import { Board } from './board/Board'
import { Grid } from './board/Grid'
import { PhoneBoard } from './board/PhoneBoard'
import { focusInGrid, goToNextCell, gridOf, reconcileGrid, toggleInGrid } from './board/grid-store'
import { CleanUp } from './clean-up/CleanUp'
import { goToNextNeedingYou, goToTask } from './navigation'
import { NeedBanner } from './needs-you/NeedBanner'
import { NeedsYou } from './needs-you/NeedsYou'
import { continuable, continueAll } from './needs-you/continue-all'
import { showNeedsYou } from './needs-you/store'
import { Notices } from './notices/Notices'
import { SelectionGroup } from './selection/actions'
import { Sidebar } from './sidebar/Sidebar'
import { pruneCollapsed, toggleGrouping } from './sidebar/store'

declare module '@/shell/feature' {
  interface Views {
    board: true
    grid: true
    /** Needs you. */
    inbox: true
    'clean-up': true
  }
}

const BoardPage = (): ReactElement => (useIsPhone() ? <PhoneBoard /> : <Board />)
const Footer = (): ReactElement => (useIsPhone() ? <BottomBar /> : <StatusBar />)

export const overview = {
  views: {
    board: {
      Page: BoardPage,
      title: 'Board',
      focus: () => ({ taskId: useWorkspace.getState().selectedCard }),
      isPhoneHome: true,
    },
    grid: {
      Page: Grid,
      title: 'Grid',
      tasksInView: gridOf,
      focus: focusInGrid,
      isUselessOnPhone: () => true,
    },
    inbox: { Page: NeedsYou, title: 'Needs you' },
    'clean-up': { Page: CleanUp, title: 'Clean up' },
  },
  commands: {
    'app.continueAll': () => (continuable(useEngine.getState()).length > 0 ? continueAll : undefined),
    'app.stopEverything': always(askToStopEverything),
    'go.needsYou': always(goToNextNeedingYou),
    'go.inbox': always(() => showNeedsYou()),
    'go.board': always(() => showView('board')),
    'go.grid': always(() => showView('grid')),
    'go.cleanUp': always(() => showView('clean-up')),
    'go.nextTask': always(() => goToTask(1)),
    'go.previousTask': always(() => goToTask(-1)),
    'go.nextPane': () => (useWorkspace.getState().view === 'grid' ? goToNextCell : undefined),
    'view.grouping': always(toggleGrouping),
    'task.grid': given(
      taskThat((task) => !task.archived && !isUnstarted(task)),
      ({ id }) => toggleInGrid(id),
    ),
  },
  menus: {
    task: [
      {
        order: 40,
        entries: ({ id, when }) =>
          when
            ? []
            : [
                {
                  label: gridOf().includes(id) ? 'Remove from Grid' : 'Add to Grid',
                  run: () => toggleInGrid(id),
                },
              ],
      },
    ],
  },
  slots: {
    palette: [{ order: 5, Part: SelectionGroup }],
    sidebar: [{ order: 10, Part: Sidebar }],
    notices: [{ order: 10, Part: Notices }],
    footer: [{ order: 10, Part: Footer }],
    background: [{ order: 20, Part: Announcer }],
    taskBanners: [{ order: 20, Part: NeedBanner }],
  },
  start() {
    reconcileGrid()
    useEngine.subscribe(reconcileGrid)
  },
  prune: pruneCollapsed,
} satisfies Feature
