import { useCallback, useSyncExternalStore } from 'react'
import type { ReactElement } from 'react'

const UNITS = [
  { suffix: 'd', ms: 86_400_000 },
  { suffix: 'h', ms: 3_600_000 },
  { suffix: 'm', ms: 60_000 },
]
const SECOND = { suffix: 's', ms: 1000 }

const elapsedSince = (since: number): number => Math.max(0, Date.now() - since)
const unitFor = (ms: number): typeof SECOND => UNITS.find((unit) => ms >= unit.ms) ?? SECOND

function format(ms: number): string {
  return `${Math.floor(ms / unitFor(ms).ms)}${unitFor(ms).suffix}`
}

/** The time since a moment. It wakes only when its text would change. */
export function Elapsed({ since }: { since: number }): ReactElement {
  const subscribe = useCallback(
    (changed: () => void) => {
      let timer: number
      const wait = (): void => {
        const elapsed = elapsedSince(since)
        // Timers stand still while the machine sleeps, so none is longer than a minute.
        const step = Math.min(unitFor(elapsed).ms, 60_000)
        timer = window.setTimeout(() => (changed(), wait()), step - (elapsed % step))
      }
      wait()
      return () => clearTimeout(timer)
    },
    [since],
  )
  return (
    <time className="tabular-nums">{useSyncExternalStore(subscribe, () => format(elapsedSince(since)))}</time>
  )
}
