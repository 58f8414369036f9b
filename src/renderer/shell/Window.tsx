import { Tooltip } from 'radix-ui'
import type { ReactElement } from 'react'
import { hostNames } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import { ToastFloor, Toasts } from '@/ui/Toasts'
import { useOverlays } from '@/ui/overlays'
import { useIsPhone } from '@/ui/phone'
import { ErrorBoundary } from './ErrorBoundary'
import { Slot } from './Slot'
import { useIsSidebarShown } from './panels/store'
import { viewNamed } from './registry'
import { phoneView, useWorkspace } from './store'

function CurrentView(): ReactElement | undefined {
  const isPhone = useIsPhone()
  const view = viewNamed(useWorkspace((state) => (isPhone ? phoneView(state) : state.view)))
  return view && <view.Page />
}

function Main(): ReactElement {
  return (
    <>
      <div className="flex min-h-0 flex-1">
        {useIsSidebarShown() && <Slot name="sidebar" />}
        <main className="flex min-w-0 flex-1 flex-col">
          <CurrentView />
        </main>
      </div>
      <ToastFloor />
      <Slot name="notices" />
      <Slot name="footer" />
    </>
  )
}

function Frame(): ReactElement {
  const isFirstRun = useEngine(
    (state) =>
      Object.keys(state.projects).length + Object.keys(state.sessions).length === 0 &&
      hostNames(state).length === 1,
  )
  const needsNoProject = useWorkspace(({ view }) => viewNamed(view)?.needsNoProject)
  const dialog = useOverlays((state) => state.dialog)
  return (
    <div className="flex h-full flex-col">
      {isFirstRun && !needsNoProject ? (
        <>
          <Slot name="welcome" />
          <ToastFloor />
          <Slot name="notices" />
        </>
      ) : (
        <Main />
      )}
      {dialog}
      <Toasts />
      <Slot name="background" />
    </div>
  )
}

export function Window(): ReactElement {
  return (
    <Tooltip.Provider delayDuration={400}>
      <ErrorBoundary>
        <Frame />
      </ErrorBoundary>
    </Tooltip.Provider>
  )
}
