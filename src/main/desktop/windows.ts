import { join } from 'node:path'
import { dialog, nativeTheme } from 'electron'
import type { BrowserWindow, MessageBoxOptions, WebContents } from 'electron'
import type { CommandId } from '@shared/commands'
import { COMMAND_CHANNEL, FRAME_CHANNEL, INBOX_CHANNEL, LINK_CHANNEL, WARNING_CHANNEL } from '@shared/desktop'
import { MusterError } from '@shared/errors'
import { placeOfLink } from '@shared/links'
import { FIRST_WINDOW, MOST_WINDOWS, QUIT_IS_WAITING, viewPlace } from '@shared/windows'
import type { Frame, Opening, Showing } from '@shared/windows'
import { readJson, replaceFile } from '../store/files'
import { openOwnPage } from './own-pages'
import { cascadedFrom, frameOptions, paintFrame } from './window-frame'
import { parseWindowList, titlesOf, windowFor } from './window-list'
import type { WindowList, WindowRecord } from './window-list'
import { keepAlive } from './window-recovery'

/** A drag is saved where it comes to rest. */
const SAVE_AFTER_MS = 500

interface Services {
  /** Decides what the close button of the last window does. */
  onLastClose: () => Promise<void>
  /** Stores what a new window is to show. */
  seed: (windowId: string, workspace: string) => Promise<unknown>
}

function send({ webContents: page }: BrowserWindow, channel: string, text: string): void {
  if (page.isLoadingMainFrame()) page.once('did-stop-loading', () => page.send(channel, text))
  else page.send(channel, text)
}

/** Muster's windows. They are all open, or all put away; only one that the user closes beside another is forgotten. */
export class Windows {
  private readonly file: string
  private readonly list: WindowList
  private readonly open = new Map<string, BrowserWindow>()
  /** Closed by the user, while their pages still save what they hold. */
  private readonly closing = new Set<string>()
  private readonly warnings: string[] = []
  private focusedId: string | undefined
  private lastId = 0
  private written = ''
  private saving: NodeJS.Timeout | undefined
  private isQuitWaiting = false
  private isRetired = false

  constructor(
    private readonly scripts: string,
    home: string,
    private readonly services: Services,
  ) {
    this.file = join(home, 'desktop', 'window.json')
    this.list = parseWindowList(readJson(this.file))
    nativeTheme.on('updated', () => this.open.forEach(paintFrame))
  }

  get isOpen(): boolean {
    return this.open.size > 0
  }

  /** The one that was used last. */
  private get front(): BrowserWindow | undefined {
    return this.open.get(this.list.windows[0]?.id ?? '')
  }

  show(record = this.list.windows[0]): BrowserWindow | undefined {
    if (this.isRetired || !record) return undefined
    this.bringForward(record)
    const window = this.open.get(record.id)
    if (window?.isMinimized()) window.restore()
    if (window) window.show()
    else this.openAll(record)
    return this.front
  }

  /** Opens them without taking the keyboard. */
  showInBackground(): void {
    if (!this.isRetired) this.openAll()
  }

  openLink(link: string): void {
    this.deliver(placeOfLink(link), LINK_CHANNEL, link)
  }

  showInbox(requestId = ''): void {
    this.deliver(viewPlace('inbox'), INBOX_CHANNEL, requestId)
  }

  setQuitWaiting(isWaiting: boolean): void {
    this.isQuitWaiting = isWaiting
    this.changed()
  }

  /** With none open, the next one is told. */
  warn(text: string): void {
    if (this.front) send(this.front, WARNING_CHANNEL, text)
    else this.warnings.push(text)
  }

  run(command: CommandId): void {
    // A page that hangs could do neither itself.
    if (command === 'view.reload') this.front?.reload()
    else if (command === 'window.close') this.front?.close()
    else if (this.front) this.front.webContents.send(COMMAND_CHANNEL, command)
    else this.show()
  }

  /** On macOS a message box without a window would block the engine. */
  async ask(question: MessageBoxOptions): Promise<number> {
    const window = this.isOpen || process.platform === 'darwin' ? this.show() : undefined
    return (await (window ? dialog.showMessageBox(window, question) : dialog.showMessageBox(question)))
      .response
  }

  minimise(): void {
    for (const window of this.open.values()) window.minimize()
  }

  /** They all come back at the next `show`. */
  putAway(): void {
    this.save()
    const windows = [...this.open.values()]
    this.open.clear()
    this.focusedId = undefined
    // Not `destroy`, which would give a page no time to save its draft.
    for (const window of windows) window.close()
  }

  /** Hides them for good, while the engine shuts down. */
  retire(): void {
    this.save()
    this.isRetired = true
    for (const window of this.open.values()) window.hide()
  }

  async add(opener: WebContents, { workspace, place = '' }: Opening): Promise<void> {
    const from = this.recordOf(opener)
    const made = this.list.windows.find(
      (one) => one !== from && one.showing?.isGeneral === false && one.showing.places.includes(place),
    )
    if (made) return void this.show(made)
    if (this.list.windows.length >= MOST_WINDOWS)
      throw new MusterError('too_large', `Muster has ${MOST_WINDOWS} windows at most. Close one first.`)
    const bounds = this.open.get(from?.id ?? '')?.getNormalBounds()
    // Until its page has loaded, this is what finds it.
    const showing = { title: '', places: place ? [place] : [], beside: [], isGeneral: !place }
    const record = { id: this.newId(), bounds: bounds && cascadedFrom(bounds), showing }
    await this.services.seed(record.id, workspace)
    this.show(record)
  }

  /** Goes round them in the order in which they were last used. */
  showNext(): void {
    this.show(this.list.windows.at(-1))
  }

  describe(page: WebContents, showing: Showing): void {
    const record = this.recordOf(page)
    if (record) record.showing = showing
    this.changed()
  }

  /** A page has taken over or deleted all that a closed window had stored. */
  forget(windowId: string): void {
    this.list.closed = this.list.closed.filter((id) => id !== windowId)
    this.changed()
  }

  frameOf(page: WebContents): Frame {
    const record = this.recordOf(page)
    const isHeir = record === windowFor(this.list.windows)
    return {
      isFront: this.front?.webContents === page,
      isFocused: record !== undefined && record.id === this.focusedId,
      isAnyFocused: this.open.has(this.focusedId ?? ''),
      isQuitWaiting: this.isQuitWaiting,
      closed: isHeir ? this.list.closed.filter((id) => !this.closing.has(id)) : [],
    }
  }

  /** Later ones sort later, and none is used twice. */
  private newId(): string {
    this.lastId = Math.max(this.lastId + 1, Date.now())
    return `w${this.lastId.toString(36)}`
  }

  private recordOf(page: WebContents): WindowRecord | undefined {
    return this.list.windows.find(({ id }) => this.open.get(id)?.webContents === page)
  }

  private deliver(place: string | undefined, channel: string, text: string): void {
    const window = this.show(windowFor(this.list.windows, place))
    if (window) send(window, channel, text)
  }

  private bringForward(record: WindowRecord): void {
    this.list.windows = [record, ...this.list.windows.filter((other) => other !== record)]
    this.changed()
  }

  /** From the back to the front. */
  private openAll(focused?: WindowRecord): void {
    for (const record of this.list.windows.toReversed())
      if (!this.open.has(record.id)) this.create(record, record === focused)
    for (const text of this.warnings.splice(0)) this.warn(text)
    this.changed()
  }

  private create(record: WindowRecord, takesFocus: boolean): void {
    const { id, bounds, isMaximised } = record
    const file = id === FIRST_WINDOW ? 'index.html' : `index.html?window=${id}`
    const window = openOwnPage(this.scripts, file, {
      ...frameOptions(bounds),
      title: 'Muster',
      show: takesFocus,
    })
    this.open.set(id, window)
    if (!takesFocus) window.showInactive()
    // It may have taken the keyboard before anything listened.
    else if (window.isFocused()) this.focusedId = id
    if (isMaximised) window.maximize()
    keepAlive(window)
    const isCurrent = (): boolean => this.open.get(id) === window && !this.isRetired
    window.on('focus', () => {
      if (!isCurrent()) return
      this.focusedId = id
      this.bringForward(record)
    })
    window.on('blur', () => {
      if (!isCurrent() || this.focusedId !== id) return
      this.focusedId = undefined
      this.changed()
    })
    window.on('resize', () => this.saveSoon())
    window.on('move', () => this.saveSoon())
    window.on('page-title-updated', (event) => event.preventDefault())
    window.on('close', (event) => {
      if (!isCurrent()) return
      if (this.open.size > 1) return this.drop(record)
      event.preventDefault()
      void this.services.onLastClose()
    })
    window.on('closed', () => {
      if (this.open.get(id) === window) this.open.delete(id)
      this.closing.delete(id)
      this.changed()
    })
  }

  private drop(record: WindowRecord): void {
    this.open.delete(record.id)
    this.closing.add(record.id)
    this.list.windows = this.list.windows.filter((other) => other !== record)
    this.list.closed.push(record.id)
    this.save()
  }

  private changed(): void {
    if (this.isRetired) return
    const titles = titlesOf(this.list.windows)
    for (const [id, window] of this.open) {
      const title = `${titles.get(id)}${this.isQuitWaiting ? `: ${QUIT_IS_WAITING}` : ''}`
      if (window.getTitle() !== title) window.setTitle(title)
      if (!window.webContents.isCrashed())
        window.webContents.send(FRAME_CHANNEL, this.frameOf(window.webContents))
    }
    this.saveSoon()
  }

  private saveSoon(): void {
    clearTimeout(this.saving)
    this.saving = setTimeout(() => this.save(), SAVE_AFTER_MS)
  }

  private save(): void {
    if (this.isRetired) return
    const { windows, closed } = this.list
    for (const record of windows) {
      const window = this.open.get(record.id)
      if (!window) continue
      record.bounds = window.getNormalBounds()
      if (!window.isMinimized()) record.isMaximised = window.isMaximized()
    }
    // A lone window gets every link, so going from task to task in it writes nothing.
    const kept = windows.length > 1 ? windows : windows.map((one) => ({ ...one, showing: undefined }))
    const text = JSON.stringify({ windows: kept, closed })
    try {
      if (text !== this.written) replaceFile(this.file, text)
      this.written = text
    } catch {
      // The next change tries again.
    }
  }
}
