import { join } from 'node:path'
import { BrowserWindow, app, dialog, nativeTheme, screen } from 'electron'
import type { Rectangle } from 'electron'
import { z } from 'zod'
import type { CommandId } from '@shared/commands'
import { COMMAND_CHANNEL, SHOW_SESSION_CHANNEL } from '@shared/desktop'
import { TERMINAL_THEMES } from '@shared/terminal-themes'
import { readJson, replaceFile } from '../store/files'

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
  private readonly boundsFile: string

  constructor(
    private readonly scripts: string,
    home: string,
  ) {
    this.boundsFile = join(home, 'desktop', 'window.json')
  }

  show(): void {
    if (!this.window) return void (this.window = this.create())
    if (this.window.isMinimized()) this.window.restore()
    this.window.show()
  }

  showSession(id: string): void {
    this.show()
    const page = this.window?.webContents
    const send = (): void => page?.send(SHOW_SESSION_CHANNEL, id)
    if (page?.isLoading()) page.once('did-finish-load', send)
    else send()
  }

  hide(): void {
    if (!this.window) return
    this.saveBounds(this.window)
    this.window.hide()
  }

  run(command: CommandId): void {
    // A page that hangs could not reload itself.
    if (command === 'view.reload') return this.window?.reload()
    if (this.window) this.window.webContents.send(COMMAND_CHANNEL, command)
    else this.show()
  }

  private create(): BrowserWindow {
    const saved = boundsSchema.safeParse(readJson(this.boundsFile)).data
    const window = new BrowserWindow({
      ...(saved && isOnScreen(saved) ? saved : { width: 1360, height: 860 }),
      minWidth: 640,
      minHeight: 420,
      title: 'Muster',
      backgroundColor: TERMINAL_THEMES[nativeTheme.shouldUseDarkColors ? 'dark' : 'light'].background,
      titleBarStyle: process.platform === 'darwin' ? 'hiddenInset' : 'default',
      webPreferences: {
        preload: join(this.scripts, '..', 'preload', 'index.cjs'),
        sandbox: true,
        contextIsolation: true,
        spellcheck: false,
      },
    })
    const page = window.webContents
    page.setWindowOpenHandler(() => ({ action: 'deny' }))
    page.on('will-navigate', (event) => event.url !== page.getURL() && event.preventDefault())
    page.session.setPermissionRequestHandler((_page, _permission, answer) => answer(false))
    page.on('render-process-gone', (_, { reason }) => void (reason !== 'clean-exit' && this.recover(window)))
    window.on('close', () => this.saveBounds(window))
    window.on('closed', () => (this.window = undefined))

    const developmentServer = !app.isPackaged && process.env.ELECTRON_RENDERER_URL
    void (developmentServer
      ? window.loadURL(developmentServer)
      : window.loadFile(join(this.scripts, '..', 'renderer', 'index.html')))
    return window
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
