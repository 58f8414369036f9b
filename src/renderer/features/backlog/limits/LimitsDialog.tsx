import type { ReactElement } from 'react'
import type { AccountLimit } from '@shared/budget'
import { engineOf } from '@/engine/connection'
import { onHost } from '@/engine/host-names'
import { useEngine } from '@/engine/store'
import { FormDialog } from '@/ui/FormDialog'
import { formatMoment } from '@/ui/format'
import { limitsOf } from './limits-of'

const whenOver = ({ until, isGuess }: AccountLimit): string =>
  `${isGuess ? 'Tried again' : 'Resets'}: ${formatMoment(until)}`

export function LimitsDialog(): ReactElement {
  const limits = limitsOf(useEngine(({ hosts }) => hosts))
  const hosts = [...new Set(limits.map(({ host }) => host))]
  return (
    <FormDialog
      title="Usage limits"
      action="Try now"
      focusesAction
      isDisabled={limits.length === 0}
      onSubmit={() => Promise.all(hosts.map((host) => engineOf({ host }).call('backlog.retryLimits', {})))}
    >
      <p className="text-soft">
        {limits.length > 0
          ? 'Unattended tasks of these accounts wait, and go on by themselves. Try now if you have bought more usage, or signed in to another account.'
          : 'No account is at its limit any more.'}
      </p>
      <ul className="divide-y rounded-md border bg-panel empty:hidden">
        {limits.map((limit) => (
          <li key={`${limit.host} ${limit.name} ${limit.until}`} className="flex gap-3 px-3 py-1.5">
            <span className="min-w-0 flex-1 truncate">{onHost(limit.name, limit.host)}</span>
            <span className="shrink-0 text-soft tabular-nums">{whenOver(limit)}</span>
          </li>
        ))}
      </ul>
    </FormDialog>
  )
}
