import { nativeTheme, screen } from 'electron'
import type { BrowserWindow, BrowserWindowConstructorOptions, TitleBarOverlay } from 'electron'
import { TERMINAL_THEMES } from '@shared/terminal-themes'
import { TITLE_BAR_HEIGHT } from '@shared/windows'
import type { Bounds } from './window-list'

const FIRST_SIZE = { width: 1360, height: 860 }
const CASCADE_STEP = 36
const isMac = process.platform === 'darwin'

const colours = (): { background: string; foreground: string } =>
  TERMINAL_THEMES[nativeTheme.shouldUseDarkColors ? 'dark' : 'light']

/** See-through, so that the buttons dim with the page behind a dialog. The page's line runs on under them. */
const overlay = (): TitleBarOverlay => ({
  color: `${colours().background}00`,
  symbolColor: colours().foreground,
  height: TITLE_BAR_HEIGHT - 1,
})

function isOnScreen(bounds: Bounds): boolean {
  const { workArea: area } = screen.getDisplayMatching(bounds)
  const overlaps = (start: number, size: number, from: number, length: number): boolean =>
    start < from + length && from < start + size
  return (
    overlaps(bounds.x, bounds.width, area.x, area.width) &&
    overlaps(bounds.y, bounds.height, area.y, area.height)
  )
}

/** A step down and to the right, or back at the display's corner where it would not fit. */
export function cascadedFrom(bounds: Bounds): Bounds {
  const { workArea: area } = screen.getDisplayMatching(bounds)
  const step = (start: number, size: number, from: number, length: number): number =>
    start + CASCADE_STEP + size <= from + length ? start + CASCADE_STEP : from
  return {
    ...bounds,
    x: step(bounds.x, bounds.width, area.x, area.width),
    y: step(bounds.y, bounds.height, area.y, area.height),
  }
}

/** The page draws the title bar, and the system only its buttons. */
export const frameOptions = (bounds: Bounds | undefined): BrowserWindowConstructorOptions => ({
  ...(bounds && isOnScreen(bounds) ? bounds : FIRST_SIZE),
  minWidth: 640,
  minHeight: 420,
  ...(isMac ? { titleBarStyle: 'hiddenInset' } : { titleBarStyle: 'hidden', titleBarOverlay: overlay() }),
})

export function paintFrame(window: BrowserWindow): void {
  window.setBackgroundColor(colours().background)
  if (!isMac) window.setTitleBarOverlay(overlay())
}
