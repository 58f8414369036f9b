import type { StoreApi } from 'zustand'
import { shallow } from 'zustand/shallow'
import { MusterError } from '@shared/errors'
import { isBrowser } from '@/ui/desktop'
import { attempt } from '@/ui/overlays'
import { engineOf, useClients } from './connection'
import { LOCAL } from './store'

const SAVE_GAP_MS = 200
const RETRY_MS = 1000
/** Up to here each change is saved at once, since a quit leaves no time for a last save. */
const SHORT_LENGTH = 200_000

interface Shelf {
  load(key: string): Promise<string | null | undefined>
  save(key: string, value: string): Promise<unknown>
}

const inEngine: Shelf = {
  load: async (key) => (await engineOf().call('client.load', { key })).value,
  save: (key, value) => engineOf().call('client.save', { key, value }),
}

/** A phone must not replace the desktop's layout and drafts with its own. */
const inBrowser: Shelf = {
  load: async (key) => localStorage.getItem(key),
  save: async (key, value) => attempt(() => localStorage.setItem(key, value)),
}

/** A new tab starts from what any tab saved last, and then keeps its own through reloads. */
const inTab: Shelf = {
  load: async (key) => sessionStorage.getItem(key) ?? inBrowser.load(key),
  async save(key, value) {
    attempt(() => sessionStorage.setItem(key, value))
    return inBrowser.save(key, value)
  },
}

interface Options<State> {
  isOwn?: boolean
  /** Brings what an earlier version stored into today's shape. */
  upgrade?: (stored: object) => Partial<State>
}

/**
 * Keeps a store, or the `part` of it, on a shelf, where it survives a crash of the page.
 * Other windows that keep the same key follow it, unless each has its own.
 */
export async function persist<State extends object>(
  key: string,
  store: StoreApi<State>,
  part: (state: State) => Partial<State> = (state) => state,
  { isOwn = false, upgrade = (stored) => stored as Partial<State> }: Options<State> = {},
): Promise<void> {
  const shelf = isBrowser ? (isOwn ? inTab : inBrowser) : inEngine
  let saved: Partial<State> | undefined
  function take(value: string): void {
    store.setState(upgrade(JSON.parse(value) as object))
    saved = part(store.getState())
  }
  const otherWindows = isOwn ? undefined : new BroadcastChannel(key)
  otherWindows?.addEventListener('message', ({ data }) => take(data as string))
  take((await shelf.load(key)) || '{}')

  let retry: number | undefined
  function write(value = JSON.stringify(saved)): void {
    clearTimeout(retry)
    shelf.save(key, value).catch((error: unknown) => {
      // A full disk refuses it for now, and a notice says so.
      if (!(error instanceof MusterError) || error.kind !== 'failed') return
      clearTimeout(retry)
      retry = window.setTimeout(() => write(), RETRY_MS)
    })
  }

  // Or a reload would take up what another tab has saved since.
  if (shelf === inTab) write()

  let gap: number | undefined
  function save(): void {
    gap = undefined
    if (shallow(part(store.getState()), saved)) return
    saved = part(store.getState())
    const value = JSON.stringify(saved)
    write(value)
    otherWindows?.postMessage(value)
    if (value.length > SHORT_LENGTH) gap = window.setTimeout(save, SAVE_GAP_MS)
  }
  // Changes that are made together are saved together.
  store.subscribe(() => queueMicrotask(() => gap ?? save()))
  // What was saved while one engine handed over to the next reached neither.
  useClients.subscribe((now, before) => now[LOCAL] !== before[LOCAL] && write())
  for (const leaving of ['blur', 'pagehide']) window.addEventListener(leaving, save)
}
