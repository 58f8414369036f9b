import type { ReactElement } from 'react'
import { Notice } from '@/ui/Notice'

/** A loss is a phrase, which may go on after a colon to name paths. */
function Loss({ loss }: { loss: string }): ReactElement {
  const [, what = loss, paths] = /^(.*?:)( .*)$/s.exec(loss) ?? []
  return (
    <li>
      {what}
      {paths && (
        // Bounded, so that one long list cannot push the next loss out of sight.
        <p tabIndex={0} className="max-h-22 overflow-y-auto font-mono text-xs text-soft">
          {paths}
        </p>
      )}
    </li>
  )
}

export function Losses({ losses }: { losses: string[] }): ReactElement {
  if (losses.length === 0) return <p>No work will be lost.</p>
  return (
    <Notice kind="error">
      This would be lost:
      <ul className="mt-1 list-disc space-y-1.5 pl-4">
        {losses.map((loss) => (
          <Loss key={loss} loss={loss} />
        ))}
      </ul>
    </Notice>
  )
}
