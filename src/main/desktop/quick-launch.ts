import { screen } from 'electron'
import type { BrowserWindow, Event, Input, Rectangle } from 'electron'
import type { TypedKey } from '@shared/desktop'
import { openOwnPage } from './own-pages'
import { typedKeyOf } from './typed-ahead'

const SIZE = { width: 640, height: 300 }

/** In the upper part of the display that has the pointer. */
function place(): Rectangle {
  const { x, y, width, height } = screen.getDisplayNearestPoint(screen.getCursorScreenPoint()).workArea
  return {
    ...SIZE,
    x: Math.round(x + (width - SIZE.width) / 2),
    y: Math.round(y + (height - SIZE.height) / 4),
  }
}

/** The small window that starts a task. It is made on first use, and only hidden after that. */
export class QuickLaunch {
  private window: BrowserWindow | undefined
  /** What was typed while the page was loading. Absent once it takes keys itself. */
  private typedAhead: TypedKey[] | undefined

  constructor(private readonly scripts: string) {}

  get isShown(): boolean {
    return this.window?.isVisible() === true
  }

  show(): void {
    this.window ??= this.create()
    if (!this.isShown) {
      // Windows would put a minimised window back where it was.
      if (this.window.isMinimized()) this.window.restore()
      this.window.setBounds(place())
    }
    this.window.show()
  }

  hide(): void {
    if (!this.window?.isVisible()) return
    // Windows hands the keyboard back to the previous program only on minimising.
    if (process.platform === 'win32') this.window.minimize()
    this.window.hide()
  }

  toggle(): void {
    if (this.isShown) this.hide()
    else this.show()
  }

  takeTypedAhead(): TypedKey[] {
    const keys = this.typedAhead?.splice(0) ?? []
    if (keys.length === 0) this.typedAhead = undefined
    return keys
  }

  private holdKey(event: Event, input: Input): void {
    if (!this.typedAhead || input.type !== 'keyDown') return
    const key = typedKeyOf(input, process.platform)
    if (key) this.typedAhead.push(key)
    else if (input.key === 'Escape') this.hide()
    else return
    event.preventDefault()
  }

  private create(): BrowserWindow {
    const window = openOwnPage(this.scripts, 'quick-launch.html', {
      ...place(),
      title: 'Quick launch',
      show: false,
      frame: false,
      resizable: false,
      maximizable: false,
      fullscreenable: false,
      alwaysOnTop: true,
      skipTaskbar: true,
      // A panel takes the keyboard without bringing the main window forward.
      ...(process.platform === 'darwin' && { type: 'panel' }),
    })
    if (process.platform !== 'darwin') window.removeMenu()
    this.typedAhead = []
    window.webContents.on('before-input-event', (event, input) => this.holdKey(event, input))
    window.on('blur', () => window.hide())
    // An Enter that is still waiting must not start a task at the next use.
    window.on('hide', () => (this.typedAhead = this.typedAhead?.filter((key) => key !== 'send')))
    window.on('closed', () => (this.window = undefined))
    // The engine has the prompt, so the next use starts afresh.
    window.webContents.on('render-process-gone', () => setImmediate(() => window.destroy()))
    return window
  }
}
