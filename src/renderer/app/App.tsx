import { Tooltip } from 'radix-ui'
import type { ReactElement } from 'react'
import { Board } from '../board/Board'
import { Grid } from '../board/Grid'
import { PhoneBoard } from '../board/PhoneBoard'
import { BottomBar } from '../browser/BottomBar'
import { useIsPhone } from '../browser/phone'
import { CleanUp } from '../clean-up/CleanUp'
import { runCommand } from '../commands/run'
import { Radar } from '../conflicts/Radar'
import { hostNames } from '../engine/selectors'
import { useEngine } from '../engine/store'
import { History } from '../history/History'
import { NeedsYou } from '../needs-you/NeedsYou'
import { useShortcut } from '../keys/bindings'
import { Notices } from '../notices/Notices'
import { Race } from '../races/Race'
import { Sidebar } from '../sidebar/Sidebar'
import { Announcer } from '../state/Announcer'
import { Button } from '../ui/Button'
import { Empty } from '../ui/Empty'
import { Toasts } from '../ui/Toasts'
import { useOverlays } from '../ui/overlays'
import { Usage } from '../usage/Usage'
import { Welcome } from '../welcome/Welcome'
import { Workspace } from '../workspace/Workspace'
import { useIsSidebarShown } from '../workspace/side-panels'
import { phoneView, useWorkspace } from '../workspace/store'
import { ErrorBoundary } from './ErrorBoundary'
import { StatusBar } from './StatusBar'
import { TitleBar } from './TitleBar'

function NoTask(): ReactElement {
  const shortcut = useShortcut('task.new')
  return (
    <>
      <TitleBar />
      <Empty
        title="Start a task"
        text={`${shortcut ? `Press ${shortcut}` : 'Choose New task'}, say what you want done, and press Enter. The agent gets a worktree and a branch of its own.`}
      >
        <Button look="primary" onClick={() => runCommand('task.new')}>
          New task
        </Button>
      </Empty>
    </>
  )
}

function CurrentView(): ReactElement {
  const view = useWorkspace((state) => state.view)
  const current = useWorkspace((state) => state.current)
  const race = useWorkspace((state) => state.race ?? '')
  const isBoardOnPhone = useWorkspace(phoneView) === 'board'
  if (useIsPhone() && isBoardOnPhone) return <PhoneBoard />
  if (view === 'race') return <Race key={race} id={race} />
  if (view === 'board') return <Board />
  if (view === 'grid') return <Grid />
  if (view === 'inbox') return <NeedsYou />
  if (view === 'history') return <History />
  if (view === 'usage') return <Usage />
  if (view === 'clean-up') return <CleanUp />
  return current ? <Workspace key={current} id={current} /> : <NoTask />
}

function Main(): ReactElement {
  return (
    <>
      <div className="flex min-h-0 flex-1">
        {useIsSidebarShown() && <Sidebar />}
        <main className="flex min-w-0 flex-1 flex-col">
          <CurrentView />
        </main>
      </div>
      <Notices />
      {useIsPhone() ? <BottomBar /> : <StatusBar />}
    </>
  )
}

function Window(): ReactElement {
  const isFirstRun = useEngine(
    (state) =>
      Object.keys(state.projects).length + Object.keys(state.sessions).length === 0 &&
      hostNames(state).length === 1,
  )
  const needsNoProject = useWorkspace(({ view }) => view === 'history' || view === 'usage')
  const dialog = useOverlays((state) => state.dialog)
  return (
    <div className="flex h-full flex-col">
      {isFirstRun && !needsNoProject ? (
        <>
          <Welcome />
          <Notices />
        </>
      ) : (
        <Main />
      )}
      <Radar />
      {dialog}
      <Toasts />
      <Announcer />
    </div>
  )
}

export function App(): ReactElement {
  return (
    <Tooltip.Provider delayDuration={400}>
      <ErrorBoundary>
        <Window />
      </ErrorBoundary>
    </Tooltip.Provider>
  )
}
