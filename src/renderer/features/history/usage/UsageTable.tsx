import type { ReactElement } from 'react'
import type { Tally } from '@shared/transcripts'
import { formatCost, tokensOf } from '@/ui/format'
import type { Group } from './days'

export function UsageTable({
  name,
  groups,
  total,
}: {
  name: string
  groups: Group[]
  total: Tally
}): ReactElement {
  const hasCost = total.costUsd !== undefined
  const row = ({ key, label, ...tally }: Group): ReactElement => (
    <tr key={key} className="border-t *:py-1.5">
      <th
        scope="row"
        title={label}
        className="w-2/5 max-w-0 phone:w-1/2 truncate text-left [font-weight:inherit]"
      >
        {label}
      </th>
      {[tally.inputTokens, tally.cachedTokens, tally.outputTokens, tokensOf(tally)].map((count, column) => (
        <td key={column} className="pl-3">
          {count.toLocaleString('en')}
        </td>
      ))}
      {hasCost && <td className="pl-3">{tally.costUsd === undefined ? '–' : formatCost(tally.costUsd)}</td>}
    </tr>
  )
  return (
    <table
      aria-label={`Tokens by ${name.toLowerCase()}`}
      // A phone keeps the name, the total and the cost.
      className="w-full text-right tabular-nums select-text phone:[&_tr>:is(:nth-child(2),:nth-child(3),:nth-child(4))]:hidden"
    >
      <thead>
        <tr className="text-xs text-faint *:pb-1.5 *:font-normal *:first:text-left">
          {[name, 'Input', 'Of which cached', 'Output', 'Total', ...(hasCost ? ['Reported cost'] : [])].map(
            (heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ),
          )}
        </tr>
      </thead>
      <tbody>{groups.map(row)}</tbody>
      <tfoot className="font-medium">{row({ key: '', label: 'Total', ...total })}</tfoot>
    </table>
  )
}
