import type { PowerSaveBlocker } from 'electron'

/** Returns a switch that keeps the machine from sleeping. The display may still turn off. */
export function wakeLock(blocker: Pick<PowerSaveBlocker, 'start' | 'stop'>): (isHeld: boolean) => void {
  let id: number | undefined
  return (isHeld) => {
    if (isHeld) id ??= blocker.start('prevent-app-suspension')
    else if (id !== undefined) {
      blocker.stop(id)
      id = undefined
    }
  }
}
