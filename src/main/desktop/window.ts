import { join } from 'node:path'
import { app, dialog, screen } from 'electron'
import type { BrowserWindow, MessageBoxOptions, Rectangle } from 'electron'
import { z } from 'zod'
import type { CommandId } from '@shared/commands'
import { COMMAND_CHANNEL, INBOX_CHANNEL, LINK_CHANNEL, WARNING_CHANNEL } from '@shared/desktop'
import { readJson, replaceFile } from '../store/files'
import { openPage } from './page'

/** A page that crashes more often than this is not reloaded without asking. */
const CRASHES_A_MINUTE = 5

const boundsSchema = z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() })

function isOnScreen(bounds: Rectangle): boolean {
  const { workArea: area } = screen.getDisplayMatching(bounds)
  const overlaps = (start: number, size: number, from: number, length: number): boolean =>
    start < from + length && from < start + size
  return (
    overlaps(bounds.x, bounds.width, area.x, area.width) &&
    overlaps(bounds.y, bounds.height, area.y, area.height)
  )
}

/** The main window. It holds nothing that the engine does not, so it can be closed, reloaded or crash. */
export class MainWindow {
  private window: BrowserWindow | undefined
  private crashTimes: number[] = []
  private warnings: string[] = []
  private title = 'Muster'
  private mayClose = false
  private isRetired = false
  private readonly boundsFile: string

  constructor(
    private readonly scripts: string,
    home: string,
    /** Decides what the close button does. */
    private readonly onClose: () => Promise<void>,
  ) {
    this.boundsFile = join(home, 'desktop', 'window.json')
  }

  get isOpen(): boolean {
    return this.window !== undefined
  }

  show(): void {
    if (this.isRetired) return
    if (!this.window) return this.create(true)
    if (this.window.isMinimized()) this.window.restore()
    this.window.show()
  }

  /** Opens it without taking the keyboard. */
  showInBackground(): void {
    if (!this.window && !this.isRetired) this.create(false)
  }

  openLink(link: string): void {
    this.show()
    this.send(LINK_CHANNEL, link)
  }

  /** Shown after the app's name in the title bar. */
  setStatus(status: string | undefined): void {
    this.title = status ? `Muster: ${status}` : 'Muster'
    this.window?.setTitle(this.title)
  }

  showInbox(requestId = ''): void {
    this.show()
    this.send(INBOX_CHANNEL, requestId)
  }

  /** A closed window is told when it next opens. */
  warn(text: string): void {
    if (this.window) this.send(WARNING_CHANNEL, text)
    else this.warnings.push(text)
  }

  run(command: CommandId): void {
    // A page that hangs could not reload itself.
    if (command === 'view.reload') return this.window?.reload()
    if (this.window) this.window.webContents.send(COMMAND_CHANNEL, command)
    else this.show()
  }

  /** On macOS a message box without a window would block the engine. */
  async ask(question: MessageBoxOptions): Promise<number> {
    if (this.window || process.platform === 'darwin') this.show()
    const asked = this.window ? dialog.showMessageBox(this.window, question) : dialog.showMessageBox(question)
    return (await asked).response
  }

  minimise(): void {
    this.window?.minimize()
  }

  close(): void {
    // Not `destroy`, which would give the page no time to save its draft.
    this.mayClose = true
    this.window?.close()
  }

  /** Hides it for good, while the engine shuts down. */
  retire(): void {
    this.isRetired = true
    if (!this.window) return
    this.saveBounds(this.window)
    this.window.hide()
  }

  private send(channel: string, text: string): void {
    const page = this.window?.webContents
    if (page?.isLoading()) page.once('did-stop-loading', () => page.send(channel, text))
    else page?.send(channel, text)
  }

  private create(takesFocus: boolean): void {
    const saved = boundsSchema.safeParse(readJson(this.boundsFile)).data
    const window = openPage(this.scripts, 'index.html', {
      ...(saved && isOnScreen(saved) ? saved : { width: 1360, height: 860 }),
      minWidth: 640,
      minHeight: 420,
      title: this.title,
      show: takesFocus,
      titleBarStyle: process.platform === 'darwin' ? 'hiddenInset' : 'default',
    })
    this.window = window
    this.mayClose = false
    if (!takesFocus) window.showInactive()
    window.webContents.on(
      'render-process-gone',
      (_, { reason }) => void (reason !== 'clean-exit' && this.recover(window)),
    )
    window.on('close', (event) => {
      if (this.mayClose || this.isRetired) return
      event.preventDefault()
      this.saveBounds(window)
      void this.onClose()
    })
    window.on('page-title-updated', (event) => event.preventDefault())
    window.on('closed', () => (this.window = undefined))
    for (const text of this.warnings.splice(0)) this.warn(text)
  }

  private async recover(window: BrowserWindow): Promise<void> {
    this.crashTimes = [...this.crashTimes.filter((time) => time > Date.now() - 60_000), Date.now()]
    if (this.crashTimes.length > CRASHES_A_MINUTE) {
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

  private saveBounds(window: BrowserWindow): void {
    try {
      replaceFile(this.boundsFile, JSON.stringify(window.getNormalBounds()))
    } catch {
      // The default size will do.
    }
  }
}
