import type { StoreApi } from 'zustand'
import { engineOf } from '../engine/connection'
import { useEngine } from '../engine/store'
import { useDraft } from '../new-task/draft'
import { warnOfMemory } from '../processes/actions'
import { followSetup } from './actions'
import { reconcileWorkspace, useWorkspace } from './store'

const SAVE_GAP_MS = 200

/** Keeps a store in the engine's database, where it survives a crash of the page. */
async function persist<State extends object>(key: string, store: StoreApi<State>): Promise<void> {
  const { value } = await engineOf().call('client.load', { key })
  if (value) store.setState(JSON.parse(value) as State)

  let saved = store.getState()
  let gap: number | undefined
  function save(): void {
    gap = undefined
    if (store.getState() === saved) return
    saved = store.getState()
    engineOf().notify('client.save', { key, value: JSON.stringify(saved) })
    gap = window.setTimeout(save, SAVE_GAP_MS)
  }
  store.subscribe(() => (gap ??= window.setTimeout(save)))
  window.addEventListener('pagehide', save)
}

export async function restoreWorkspace(): Promise<void> {
  await Promise.all([persist('window.workspace', useWorkspace), persist('window.draft', useDraft)])
  reconcileWorkspace()
  useEngine.subscribe(reconcileWorkspace)
  useEngine.subscribe(followSetup)
  useEngine.subscribe(warnOfMemory)
  // A folder further up can be moved without any event.
  window.addEventListener('focus', () => engineOf().notify('tasks.check', {}))
}
