import { clsx } from 'clsx'
import { Gauge, Hourglass } from 'lucide-react'
import type { ReactElement } from 'react'
import { describeUse, shareUsed } from '@shared/budget-text'
import { ableHosts } from '@/engine/backlog'
import { onHost } from '@/engine/host-names'
import { useEngine } from '@/engine/store'
import { NEARLY_USED } from '@/features/tasks/budget/BudgetMark'
import { askForBacklogBudget } from '@/features/tasks/budget/dialogs'
import { runCommand } from '@/shell/commands/run'
import { formatMoment } from '@/ui/format'
import { limitsOf } from './limits-of'

const ITEM = 'flex min-w-0 items-center gap-1.5 tabular-nums hover:text-ink'

/** Usage limits and the backlog's budget, in the status bar. */
export function LimitsStatus(): ReactElement {
  const hosts = useEngine((state) => state.hosts)
  const limits = limitsOf(hosts)
  const [first] = limits
  return (
    <>
      {first && (
        <button type="button" className={ITEM} onClick={() => runCommand('backlog.limits')}>
          <Hourglass className="size-3! text-warn" />
          <span className="truncate">
            {limits.length > 1
              ? `${limits.length} accounts at their limit`
              : `${first.name} limited${first.isGuess ? '' : ` until ${formatMoment(first.until)}`}`}
          </span>
        </button>
      )}
      {ableHosts({ hosts }).map((host) => {
        const { budget, spent } = hosts[host]?.backlog ?? {}
        if (!budget) return null
        const use = onHost(describeUse(budget, spent), host)
        return (
          <button
            key={host}
            type="button"
            aria-label={`The backlog’s budget: ${use}`}
            className={clsx(ITEM, shareUsed(budget, spent) >= NEARLY_USED && 'text-warn')}
            onClick={() => askForBacklogBudget(host)}
          >
            <Gauge className="size-3!" />
            <span className="truncate">{use}</span>
          </button>
        )
      })}
    </>
  )
}
