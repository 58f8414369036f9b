import type { DesktopBridge } from '@shared/desktop'
import { browserBridge } from './browser-bridge'

const preloaded = (window as { desktop?: DesktopBridge }).desktop

export const isBrowser = preloaded === undefined
export const desktop = preloaded ?? browserBridge
export const isMac = desktop.platform === 'darwin'
/** Whose default keys apply. */
export const keyPlatform = isMac && isBrowser ? 'darwin-browser' : desktop.platform
/** The window's own buttons lie over the top left of the page. */
export const hasTrafficLights = isMac && !isBrowser
/** The window has no menu bar, so the page has the menu. */
export const drawsMenu = !isMac && !isBrowser
