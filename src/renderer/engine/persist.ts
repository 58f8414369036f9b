import type { StoreApi } from 'zustand'
import { MusterError } from '@shared/errors'
import { isBrowser } from '@/ui/desktop'
import { noteOwnKey, passBetweenTabs } from './closed-windows'
import { useClients } from './connection'
import { shelfFor } from './shelves'
import { LOCAL } from './store'
import { StoredFields, withChanges } from './stored-fields'
import type { Changes, Fields } from './stored-fields'

const SAVE_GAP_MS = 200
const RETRY_MS = 1000
/** Up to here each change is saved at once, since a quit leaves no time for a last save. */
const SHORT_LENGTH = 200_000

interface Options<State> {
  /** Each window has its own, from which a browser's next tab starts. */
  isOwn?: boolean
  /** Is given what a closed window left. Without `isOwn` that is unfinished work, which a browser's tabs pass on too. */
  inherit?: (left: Partial<State>) => void
  /** Brings what an earlier version stored into today's shape. */
  upgrade?: (stored: object) => Partial<State>
}

/**
 * Keeps a store, or the `part` of it, on a shelf, where it survives a crash of the page.
 * Other windows that keep the same key follow it field by field, unless each has its own.
 */
export async function persist<State extends object>(
  key: string,
  store: StoreApi<State>,
  part: (state: State) => Partial<State> = (state) => state,
  { isOwn = false, inherit, upgrade = (stored) => stored as Partial<State> }: Options<State> = {},
): Promise<void> {
  const kind = isOwn ? 'view' : inherit ? 'work' : 'shared'
  const shelf = shelfFor(kind)
  const read = (value: string): Partial<State> => upgrade(JSON.parse(value) as object)
  const otherWindows = kind === 'shared' ? new BroadcastChannel(key) : undefined
  const duringLoad: Changes[] = []
  let hear = (changes: Changes): void => void duringLoad.push(changes)
  otherWindows?.addEventListener('message', ({ data }) => hear(data as Changes))
  store.setState(read((await shelf.load(key)) || '{}'))
  const stored = new StoredFields(() => part(store.getState()))

  let retry: number | undefined
  function write(text = stored.text): void {
    clearTimeout(retry)
    shelf.save(key, text).catch((error: unknown) => {
      // A full disk refuses it for now, and a notice says so.
      if (!(error instanceof MusterError) || error.kind !== 'failed') return
      clearTimeout(retry)
      retry = window.setTimeout(() => write(), RETRY_MS)
    })
  }

  let settling: number | undefined
  hear = (changes) => {
    const apply = (): void => store.setState(withChanges(store.getState() as Fields, changes) as State, true)
    stored.receive(changes, apply)
    // Two windows may have saved at once, each without the other's change.
    clearTimeout(settling)
    settling = window.setTimeout(() => write(), SAVE_GAP_MS)
  }
  duringLoad.forEach(hear)

  let gap: number | undefined
  function save(): void {
    gap = undefined
    const changes = stored.takeChanges()
    if (!changes) return
    const { text } = stored
    write(text)
    otherWindows?.postMessage(changes)
    if (text.length > SHORT_LENGTH) gap = window.setTimeout(save, SAVE_GAP_MS)
  }
  // Changes that are made together are saved together.
  store.subscribe(() => queueMicrotask(() => gap ?? save()))
  // What was saved while one engine handed over to the next reached neither.
  useClients.subscribe((now, before) => now[LOCAL] !== before[LOCAL] && write())
  for (const leaving of ['blur', 'pagehide']) window.addEventListener(leaving, save)

  const takeOver = inherit && ((value: string): void => inherit(read(value)))
  if (kind !== 'shared') noteOwnKey(key, takeOver)
  if (takeOver && kind === 'work' && isBrowser) passBetweenTabs(key, takeOver)
}
