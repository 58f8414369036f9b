import { WORKSPACE_KEY } from '@shared/windows'
import { clearAwayClosedWindows } from '@/engine/closed-windows'
import { persist } from '@/engine/persist'
import { rememberHosts } from '@/engine/remembered'
import { isAllConnected } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import type { EngineState } from '@/engine/store'
import { contributed, viewNamed } from '@/shell/registry'
import { reconcileWorkspace, useWorkspace } from '@/shell/store'
import { reportShowing } from '@/shell/windows/showing'
import { withClosedWindow } from './closed-window'
import { existence } from './existence'
import { upgradeWindow } from './stored-window'

let lastPruned: EngineState | undefined

/** A host that is not heard may still have what seems to be gone. */
function prune(engine: EngineState): void {
  if (!isAllConnected(engine)) return
  const exists = existence(engine, lastPruned)
  lastPruned = engine
  for (const feature of contributed((one) => one)) feature.prune?.(exists)
}

export async function restoreWindow(): Promise<void> {
  await Promise.all([
    rememberHosts(),
    persist(WORKSPACE_KEY, useWorkspace, undefined, {
      isOwn: true,
      upgrade: upgradeWindow,
      inherit: (closed) => useWorkspace.setState((own) => withClosedWindow(own, closed)),
    }),
    ...contributed((feature) => feature.restore?.()),
  ])
  if (!viewNamed(useWorkspace.getState().view)) useWorkspace.setState({ view: 'task' })
  reconcileWorkspace()
  prune(useEngine.getState())
  useEngine.subscribe(reconcileWorkspace)
  useEngine.subscribe(prune)
  for (const feature of contributed((one) => one)) feature.start?.()
  reportShowing()
  clearAwayClosedWindows()
}
