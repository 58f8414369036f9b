import { BrowserWindow, app } from 'electron'
import type { WebContents } from 'electron'
import { z } from 'zod'
import type { WindowCalls } from '@shared/desktop'
import type { FrameAction } from '@shared/windows'
import type { Quitting } from './quitting'
import { showingSchema } from './window-list'
import type { Windows } from './windows'

const openingSchema = z.object({ workspace: z.string(), place: z.string().optional() })

/** The calls that concern the window of the page that makes them. */
export function windowCalls(page: WebContents, windows: Windows, quitting: Quitting): WindowCalls {
  const window = BrowserWindow.fromWebContents(page)
  const actions = new Map<FrameAction, () => void>([
    ['quit', () => app.quit()],
    ['fullScreen', () => window?.setFullScreen(!window.isFullScreen())],
    ['devTools', () => page.toggleDevTools()],
    ['callOffQuit', () => quitting.callOff()],
  ])
  return {
    readFrame: async () => windows.frameOf(page),
    openWindow: async (opening) => windows.add(page, openingSchema.parse(opening)),
    describeWindow: async (showing) => windows.describe(page, showingSchema.parse(showing)),
    forgetWindow: async (id) => windows.forget(id),
    showNextWindow: async () => windows.showNext(),
    closeWindow: async () => window?.close(),
    runFrameAction: async (action) => actions.get(action)?.(),
  }
}
