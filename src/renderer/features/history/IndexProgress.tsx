import type { ReactElement } from 'react'
import { useWatched } from './watch'

/** Every turn of a working agent is indexed, which is not worth a line that comes and goes. */
const FEWEST_SHOWN = 10

export function IndexProgress({ host }: { host: string }): ReactElement | null {
  const { progress, problem } = useWatched(host, (watched) => watched)
  if (problem)
    return (
      <p role="alert" className="shrink-0 border-t px-3 py-1.5 text-xs wrap-anywhere text-warn">
        {problem}
      </p>
    )
  if (!progress || progress.total < FEWEST_SHOWN) return null
  const { done, total } = progress
  return (
    <div
      role="progressbar"
      aria-label="Indexing"
      aria-valuenow={done}
      aria-valuemax={total}
      className="flex shrink-0 items-center gap-3 border-t px-3 py-1.5 text-xs text-faint tabular-nums"
    >
      Indexing {done.toLocaleString('en')} of {total.toLocaleString('en')}
      <span className="h-1 flex-1 rounded-full bg-selected">
        <span className="block h-full rounded-full bg-accent" style={{ width: `${(100 * done) / total}%` }} />
      </span>
    </div>
  )
}
