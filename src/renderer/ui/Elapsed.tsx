import { useCallback, useSyncExternalStore } from 'react'
import type { ReactElement } from 'react'

const MINUTE = { suffix: 'm', ms: 60_000 }
const SECOND = { suffix: 's', ms: 1000 }
const UNITS = [{ suffix: 'd', ms: 86_400_000 }, { suffix: 'h', ms: 3_600_000 }, MINUTE]
/** All clocks change on the same beat, so that a list of them costs one frame and not one each. */
const SLOW_BEAT_MS = 10_000

const elapsedSince = (since: number): number => Math.max(0, Date.now() - (Date.now() % SECOND.ms) - since)

function format(ms: number, countsSeconds: boolean): string {
  const unit = UNITS.find((one) => ms >= one.ms) ?? SECOND
  return unit === SECOND && !countsSeconds ? 'now' : `${Math.floor(ms / unit.ms)}${unit.suffix}`
}

interface Props {
  since: number
  /** Otherwise the first minute reads "now". */
  countsSeconds?: boolean
}

/** The time since a moment. */
export function Elapsed({ since, countsSeconds = true }: Props): ReactElement {
  const subscribe = useCallback(
    (changed: () => void) => {
      let timer: number
      const wait = (): void => {
        const beat = countsSeconds && elapsedSince(since) < MINUTE.ms ? SECOND.ms : SLOW_BEAT_MS
        timer = window.setTimeout(() => (changed(), wait()), beat - (Date.now() % beat))
      }
      wait()
      return () => clearTimeout(timer)
    },
    [since, countsSeconds],
  )
  const text = useSyncExternalStore(subscribe, () => format(elapsedSince(since), countsSeconds))
  return <time className="tabular-nums">{text}</time>
}
