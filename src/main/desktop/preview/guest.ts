import type { Event, Input, WebContents } from 'electron'
import { commandForKey } from '@shared/bindings'
import type { Bindings } from '@shared/bindings'
import { pressedChord } from '@shared/chords'
import { BLANK_PAGE, PREVIEW_LIMITS, isWebAddress, pageKeysOn } from '@shared/preview'
import type { Capture, PageAction, PageEvent, PageState } from '@shared/preview'
import { oneLine } from '@shared/text'
import { showContextMenu } from './context-menu'
import { ErrorLog } from './error-log'
import { judgeNavigation } from './navigation'
import { Picker } from './picker'
import { screenshot } from './screenshot'

/** However busy a page is, its window hears of it no more often than this. */
const REPORT_GAP_MS = 40
const TITLE_LENGTH = 200
/** Another navigation has taken its place. */
const ABORTED = -3
/** A server that insists on the name `localhost` would send a forwarded page round for ever. */
const MOST_DETOURS = 5

interface Embedder {
  bindings(): Bindings
  tell(event: PageEvent): unknown
}

/** One page in a preview: what it may do, and what its window is told of it. */
export class Guest {
  private static readonly all = new Map<number | undefined, Guest>()
  private state: Pick<PageState, 'url' | 'failure' | 'refused' | 'found' | 'isPicking'> = { url: BLANK_PAGE }
  private log = new ErrorLog()
  private picker: Picker | undefined
  private detours = 0
  private timer: NodeJS.Timeout | undefined
  /** The origins that lead to the task's host. Absent for a task on this machine. */
  private forwarded: Set<string> | undefined

  static of(id: number | undefined): Guest | undefined {
    return Guest.all.get(id)
  }

  constructor(
    private readonly page: WebContents,
    private readonly embedder: Embedder,
  ) {
    const { id } = page
    Guest.all.set(id, this)
    page.once('destroyed', () => {
      Guest.all.delete(id)
      clearTimeout(this.timer)
      this.picker?.cancel()
      embedder.tell({ type: 'closed' })
    })
    this.confine()
    this.observe()
    page.on('before-input-event', (event, input) => this.onKey(event, input))
    page.on('before-mouse-event', (_, { type }) => type === 'mouseDown' && embedder.tell({ type: 'pressed' }))
    page.on('context-menu', (_, at) => showContextMenu(page, at))
  }

  load(url: string, isForwarded: boolean): void {
    if (!isWebAddress(url) || !URL.canParse(url))
      throw new Error('A preview shows only http and https addresses.')
    if (isForwarded) (this.forwarded ??= new Set()).add(new URL(url).origin)
    // Loading the address that it has would at most scroll to its fragment.
    if (url === this.state.url && !this.state.failure) return this.page.reload()
    // A failure comes as an event too.
    this.page.loadURL(url).catch(() => undefined)
  }

  act(action: PageAction): void {
    const { page } = this
    const actions: Record<PageAction, () => void> = {
      back: () => this.canGoBack() && page.navigationHistory.goBack(),
      forward: () => page.navigationHistory.goForward(),
      reload: () => page.reload(),
      stop: () => page.stop(),
      devTools: () =>
        page.isDevToolsOpened() ? page.closeDevTools() : page.openDevTools({ mode: 'detach' }),
      copy: () => page.copy(),
      paste: () => page.paste(),
      dismiss: () => this.change({ refused: undefined }),
      stopPicking: () => this.picker?.cancel(),
      show: () => page.setAudioMuted(false),
      hide: () => {
        this.picker?.cancel()
        page.setAudioMuted(true)
      },
    }
    if (Object.hasOwn(actions, action)) actions[action]()
  }

  find(query: string, step: number): void {
    if (query) return void this.page.findInPage(query, { findNext: step === 0, forward: step >= 0 })
    this.page.stopFindInPage('clearSelection')
    this.change({ found: undefined })
  }

  async capture(): Promise<Capture> {
    return { ...this.facts(), image: await screenshot(this.page) }
  }

  async pick(): Promise<Capture | undefined> {
    // Asking again calls it off.
    if (this.picker) {
      this.picker.cancel()
      return undefined
    }
    this.picker = new Picker(this.page, () => this.change({ isPicking: true }))
    const picked = await this.picker.result.finally(() => {
      this.picker = undefined
      this.change({ isPicking: false })
    })
    return (
      picked && { ...this.facts(), image: await screenshot(this.page, picked.box), element: picked.element }
    )
  }

  refuse(kind: NonNullable<PageState['refused']>['kind'], url: string): void {
    // What is cut short here is too long to be opened.
    this.change({ refused: { kind, url: url.slice(0, PREVIEW_LIMITS.addressLength + 1) } })
  }

  noteFailedRequest(method: string, url: string, why: string): void {
    if (!url.endsWith('/favicon.ico')) this.noteError(`${method} ${url} failed: ${why}`)
  }

  private noteError(text: string, source?: string): void {
    if (this.log.add(text, source)) this.change({})
  }

  private facts(): Pick<Capture, 'url' | 'errors' | 'errorsLeftOut'> {
    return { url: this.state.url, errors: this.log.errors, errorsLeftOut: this.log.leftOut }
  }

  private confine(): void {
    const { page } = this
    const check = (event: Event<{ url: string; isMainFrame: boolean }>): void => {
      const verdict = judgeNavigation(event.url, event.isMainFrame, this.forwarded)
      if (verdict === 'allow') return
      event.preventDefault()
      if (verdict === 'refuse') this.refuse('link', event.url)
      else if (++this.detours > MOST_DETOURS) this.arrive(event.url, 'circles')
      else this.embedder.tell({ type: 'leads', url: event.url })
    }
    page.on('will-frame-navigate', check)
    page.on('will-redirect', check)
    page.setWindowOpenHandler(({ url }) => {
      this.refuse('popup', url)
      return { action: 'deny' }
    })
    // Electron would let a page veto a reload without a word.
    page.on('will-prevent-unload', (event) => event.preventDefault())
    // And it would present the user's first certificate unasked.
    page.on('select-client-certificate', (event, _url, _list, choose) => {
      event.preventDefault()
      Reflect.apply(choose, undefined, [])
    })
  }

  private arrive(url: string, failure?: string): void {
    this.picker?.cancel()
    this.log = new ErrorLog()
    this.detours = 0
    this.change({ url, failure, refused: undefined, found: undefined })
  }

  private observe(): void {
    const { page } = this
    page.on('did-start-loading', () => this.change({}))
    page.on('did-stop-loading', () => this.change({}))
    page.on('page-title-updated', () => this.change({}))
    page.on('did-navigate', (_, url, status) => {
      this.arrive(url)
      if (status >= 400) this.noteError(`${url} answered with status ${status}`)
    })
    page.on('did-navigate-in-page', (_, url, isMainFrame) => isMainFrame && this.change({ url }))
    page.on('did-fail-load', (_, code, name, url, isMainFrame) => {
      if (isMainFrame && code !== ABORTED) this.arrive(url, name || 'ERR_FAILED')
    })
    page.on('render-process-gone', () => this.arrive(this.state.url, 'crashed'))
    page.on('console-message', ({ level, message, sourceId, lineNumber }) => {
      if (level === 'error') this.noteError(message, sourceId ? `${sourceId}:${lineNumber}` : undefined)
    })
    page.on('found-in-page', (_, { activeMatchOrdinal, matches }) =>
      this.change({ found: { index: activeMatchOrdinal - 1, count: matches } }),
    )
  }

  /** Only real keys come here, and none that a page's script makes up. */
  private onKey(event: Event, { type, key, code, control, alt, shift, meta }: Input): void {
    if (type !== 'keyDown') return
    if (this.picker && (key === 'Escape' || key === 'Enter')) {
      event.preventDefault()
      return key === 'Enter' ? this.picker.takeFocused() : this.picker.cancel()
    }
    const press = { key, code, ctrlKey: control, altKey: alt, shiftKey: shift, metaKey: meta }
    const pageCommand = pageKeysOn(process.platform)[pressedChord(press) ?? '']
    if (!pageCommand && !commandForKey(press, this.embedder.bindings())) return
    event.preventDefault()
    this.embedder.tell({ type: 'key', press })
  }

  /** Every page begins as a blank one, which is nothing to go back to. */
  private canGoBack(): boolean {
    const history = this.page.navigationHistory
    return history.canGoBack() && history.getEntryAtIndex(history.getActiveIndex() - 1)?.url !== BLANK_PAGE
  }

  private change(changes: Partial<Guest['state']>): void {
    this.state = { ...this.state, ...changes }
    this.timer ??= setTimeout(() => this.report(), REPORT_GAP_MS)
  }

  private report(): void {
    const { page } = this
    this.timer = undefined
    if (page.isDestroyed()) return
    const state: PageState = {
      ...this.state,
      title: oneLine(page.getTitle(), TITLE_LENGTH),
      isLoading: page.isLoading(),
      canGoBack: this.canGoBack(),
      canGoForward: page.navigationHistory.canGoForward(),
      errorCount: this.log.count,
    }
    this.embedder.tell({ type: 'state', state })
  }
}
