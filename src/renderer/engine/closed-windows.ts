// A window that is closed for good leaves nothing stored, and its unfinished work goes to exactly one other.
import { ownKey } from '@shared/windows'
import { desktop } from '@/ui/desktop'
import { useFrame } from '@/ui/frame'
import { attempt } from '@/ui/overlays'
import { randomId } from '@/ui/random-id'
import { engineOf } from './connection'
import { inEngine } from './shelves'

type Inherit = (value: string) => void

const ownKeys = new Map<string, Inherit | undefined>()

export const noteOwnKey = (key: string, inherit?: Inherit): void => void ownKeys.set(key, inherit)

async function clearAway(windowId: string): Promise<void> {
  for (const [name, inherit] of ownKeys) {
    const key = ownKey(name, windowId)
    const value = inherit && (await inEngine.load(key))
    // The wait lets the heir's store be saved first.
    if (value) await Promise.resolve(inherit(value))
    await engineOf().call('client.save', { key, value: null })
  }
  await desktop.forgetWindow(windowId)
}

/** Call it once every store is restored. The main process names closed windows to one other, until they are forgotten. */
export function clearAwayClosedWindows(): void {
  const begun = new Set<string>()
  function look(): void {
    for (const id of useFrame.getState().closed) {
      if (begun.has(id)) continue
      begun.add(id)
      // With the engine away or the disk full, it is tried again at the next change of windows.
      clearAway(id).catch(() => begun.delete(id))
    }
  }
  useFrame.subscribe(look)
  look()
}

/** A tab cannot tell a reload from its end. Either way it leaves its work to the next tab that loads. */
export function passBetweenTabs(key: string, inherit: Inherit): void {
  for (const name of Object.keys(localStorage)) {
    const value = (name === key || name.startsWith(`${key} `)) && localStorage.getItem(name)
    if (!value) continue
    localStorage.removeItem(name)
    inherit(value)
  }
  window.addEventListener('pagehide', ({ persisted }) => {
    const value = !persisted && sessionStorage.getItem(key)
    if (!value) return
    attempt(() => {
      localStorage.setItem(ownKey(key, randomId()), value)
      sessionStorage.removeItem(key)
    })
  })
}
