import { app, autoUpdater, powerMonitor } from 'electron'
import { STOP_SIGNALS } from '../cli/runtime'
import type { Alternative, Quitting } from './quitting'

/** Sends every way of ending the app through `quitting`. Signal handlers set before `ready` would never run. */
export function routeQuits(
  quitting: Quitting,
  findAlternative: () => Promise<Alternative | undefined>,
): void {
  const now = (): void => quitting.now()
  app.on('before-quit', (event) => {
    event.preventDefault()
    void quitting.request(findAlternative)
  })
  // Without a listener, Electron quits with its last window.
  app.on('window-all-closed', () => undefined)
  for (const signal of STOP_SIGNALS) process.on(signal, now)
  powerMonitor.on('shutdown', (event?: Electron.Event) => {
    // This asks the system for time to stop the agents.
    event?.preventDefault()
    now()
  })
  // Windows tells only windows that the session is ending.
  app.on('browser-window-created', (_, window) => window.on('session-end', now))
  // The installer is already waiting for the app to go.
  autoUpdater.on('before-quit-for-update', now)
}
