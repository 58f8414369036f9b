import { app, dialog } from 'electron'
import type { BrowserWindow } from 'electron'

/** A page that crashes more often than this is not reloaded without asking. */
const CRASHES_A_MINUTE = 5

/** A window holds nothing that the engine does not, so one that crashes or hangs is simply loaded again. */
export function keepAlive(window: BrowserWindow): void {
  let crashTimes: number[] = []
  let hanging: AbortController | undefined

  async function recover(): Promise<void> {
    hanging?.abort()
    crashTimes = [...crashTimes.filter((time) => time > Date.now() - 60_000), Date.now()]
    if (crashTimes.length > CRASHES_A_MINUTE) {
      const { response } = await dialog.showMessageBox(window, {
        type: 'error',
        message: 'The window keeps crashing',
        detail: 'Your agents are still running. Quitting stops them.',
        buttons: ['Reload', 'Quit'],
      })
      if (response === 1) return app.quit()
    }
    // Reloading from inside the event can take the main process down with the page.
    setImmediate(() => window.isDestroyed() || window.reload())
  }

  /** Outside macOS the page draws the menu, so one that hangs has no Reload Window. */
  async function offerReload(): Promise<void> {
    if (hanging) return
    hanging = new AbortController()
    const { response } = await dialog.showMessageBox(window, {
      type: 'warning',
      message: 'The window is not responding',
      detail: 'Your agents are still running, and reloading does not disturb them.',
      buttons: ['Reload', 'Wait'],
      cancelId: 1,
      signal: hanging.signal,
    })
    hanging = undefined
    if (response === 0 && !window.isDestroyed()) window.webContents.forcefullyCrashRenderer()
  }

  window.webContents.on('render-process-gone', (_, { reason }) => void (reason !== 'clean-exit' && recover()))
  window.on('unresponsive', () => void offerReload())
  window.on('responsive', () => hanging?.abort())
}
