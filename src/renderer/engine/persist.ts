import type { StoreApi } from 'zustand'
import { shallow } from 'zustand/shallow'
import { engineOf } from './connection'

const SAVE_GAP_MS = 200
/** Up to here each change is saved at once, since a quit leaves no time for a last save. */
const SHORT_LENGTH = 200_000

/**
 * Keeps a store, or the `part` of it, in the engine's database, where it survives a crash of the page.
 * Other windows that keep the same key follow it.
 */
export async function persist<State extends object>(
  key: string,
  store: StoreApi<State>,
  part: (state: State) => Partial<State> = (state) => state,
): Promise<void> {
  let saved: Partial<State> | undefined
  function take(value: string): void {
    store.setState(JSON.parse(value) as Partial<State>)
    saved = part(store.getState())
  }
  const otherWindows = new BroadcastChannel(key)
  otherWindows.addEventListener('message', ({ data }) => take(data as string))
  take((await engineOf().call('client.load', { key })).value || '{}')

  let gap: number | undefined
  function save(): void {
    gap = undefined
    if (shallow(part(store.getState()), saved)) return
    saved = part(store.getState())
    const value = JSON.stringify(saved)
    engineOf().notify('client.save', { key, value })
    otherWindows.postMessage(value)
    if (value.length > SHORT_LENGTH) gap = window.setTimeout(save, SAVE_GAP_MS)
  }
  // Changes that are made together are saved together.
  store.subscribe(() => queueMicrotask(() => gap ?? save()))
  for (const leaving of ['blur', 'pagehide']) window.addEventListener(leaving, save)
}
