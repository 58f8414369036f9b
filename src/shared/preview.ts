// What a window and the main process say to each other about the pages that previews show.
import type { Bindings } from './bindings'
import type { Chord, KeyPress } from './chords'
import type { CommandId } from './commands'

export const PREVIEW_CALL_CHANNEL = 'muster:preview-call'
export const PREVIEW_EVENT_CHANNEL = 'muster:preview-event'

export const BLANK_PAGE = 'about:blank'
export const PREVIEW_LIMITS = {
  addressLength: 8192,
  errors: 30,
  errorLength: 1000,
  htmlLength: 4000,
  /** Of a screenshot's longer side. */
  pixels: 2000,
  /** The pages that a window keeps alive out of sight. */
  hiddenPages: 3,
} as const

export const partitionOf = (taskId: string): string => `persist:preview-${taskId}`

/** The only kind of address that a preview shows. */
export const isWebAddress = (url: string): boolean =>
  url.length <= PREVIEW_LIMITS.addressLength && /^https?:\/\/\S+$/i.test(url)

export const isLoopback = (hostname: string): boolean =>
  /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(hostname)

/** A browser's usual keys. They apply while a preview has the keyboard. */
const PAGE_KEYS: Partial<Record<Chord, CommandId>> = {
  F5: 'preview.reload',
  'Ctrl+R': 'preview.reload',
  'Meta+R': 'preview.reload',
  'Ctrl+L': 'preview.address',
  F6: 'preview.address',
  F12: 'preview.devTools',
}

/** On macOS, Alt with an arrow moves by words. */
export const pageKeysOn = (platform: string): typeof PAGE_KEYS =>
  platform === 'darwin'
    ? PAGE_KEYS
    : { ...PAGE_KEYS, 'Alt+Left': 'preview.back', 'Alt+Right': 'preview.forward' }

export interface PageState {
  url: string
  title: string
  isLoading: boolean
  canGoBack: boolean
  canGoForward: boolean
  errorCount: number
  /** A click picks an element, and does not reach the page. */
  isPicking?: boolean
  /** Chromium's name for why it did not load, such as `ERR_CONNECTION_REFUSED`, or else `crashed` or `circles`. */
  failure?: string
  /** The last thing that the page tried and was not allowed. */
  refused?: { kind: 'popup' | 'download' | 'link'; url: string }
  found?: { index: number; count: number }
}

export type PageEvent =
  | { type: 'state'; state: PageState }
  | { type: 'key'; press: KeyPress }
  /** A forwarded page leads to a loopback address, which means one on its host. */
  | { type: 'leads'; url: string }
  /** The window hears nothing of a click on a page. */
  | { type: 'pressed' }
  | { type: 'closed' }

export interface PageError {
  text: string
  /** A script's address and line. */
  source?: string
  count: number
}

/** All but the image is the page's own text. */
export interface Capture {
  url: string
  image: { mimeType: 'image/png' | 'image/jpeg'; data: string }
  errors: PageError[]
  /** Those beyond the limit. */
  errorsLeftOut: number
  element?: { selector: string; html: string }
}

export type PageAction =
  | 'back'
  | 'forward'
  | 'reload'
  | 'stop'
  | 'devTools'
  | 'copy'
  | 'paste'
  | 'dismiss'
  | 'stopPicking'
  | 'show'
  | 'hide'

/** A page is named by the id of its web contents. */
export interface PreviewCalls {
  load(page: number, url: string, isForwarded: boolean): Promise<void>
  act(page: number, action: PageAction): Promise<void>
  /** An empty query ends the search, and a step of 0 begins one. */
  find(page: number, query: string, step: number): Promise<void>
  capture(page: number): Promise<Capture>
  /** Waits for the user to choose an element, and gives nothing if they do not. */
  pick(page: number): Promise<Capture | undefined>
  /** The keys that this window's pages pass on to it. */
  bind(bindings: Bindings): Promise<void>
  /** The tasks for which cookies or other data are stored. */
  stored(): Promise<string[]>
  forget(taskId: string): Promise<void>
}

export interface PreviewBridge {
  call<Name extends keyof PreviewCalls>(
    name: Name,
    ...args: Parameters<PreviewCalls[Name]>
  ): Promise<Awaited<ReturnType<PreviewCalls[Name]>>>
  onEvent(listener: (page: number, event: PageEvent) => void): void
}
