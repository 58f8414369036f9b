// Turns running totals into what each run of an agent cost, and when.
import type { RunningTotal } from '../../providers/transcript'

export interface PlacedTotal extends RunningTotal {
  conversationId: string
}

export interface Cost<Total> {
  total: Total
  at: number
  model: string
  costUsd: number
}

const tokensIn = (calls: RunningTotal['calls']): number => calls.reduce((sum, { tokens }) => sum + tokens, 0)
const withoutVariant = (model: string): string => model.replace(/\[.*\]$/, '')

/** The total that this one went on from. */
function startOf(total: PlacedTotal, lineage: PlacedTotal[]): PlacedTotal | undefined {
  const { conversationId, ordinal, forkOf, calls } = total
  if (!forkOf)
    return lineage.findLast((one) => one.conversationId === conversationId && one.ordinal < ordinal)
  // A source that was open at the time wrote its next total later, and the fork has no room for that one.
  const inherited = total.tokens - tokensIn(calls)
  const began = calls[0]?.at ?? total.at
  return lineage.findLast(
    (one) => one.conversationId === forkOf && one.at <= began && one.tokens <= inherited,
  )
}

function costsOfRun<Total extends PlacedTotal>(total: Total, start: PlacedTotal | undefined): Cost<Total>[] {
  // Where a fork's source is gone, only its tokens tell how much of its total is its own.
  const ownPart = total.forkOf && !start ? Math.min(1, tokensIn(total.calls) / (total.tokens || 1)) : 1
  // Earlier calls belong to a run that was killed, and are in no total.
  const lastCallAt = Math.max(...total.calls.map(({ at }) => at))
  const durationMs = total.durationMs - (start?.durationMs ?? 0)
  const calls = total.calls.filter(({ at }) => durationMs <= 0 || at >= lastCallAt - durationMs)

  return Object.entries(total.costsUsd).flatMap(([model, sum]) => {
    const costUsd = (sum - (start?.costsUsd[model] ?? 0)) * ownPart
    if (costUsd <= 0) return []
    const ofModel = calls.filter((call) => withoutVariant(call.model) === withoutVariant(model))
    const shares = ofModel.length > 0 ? ofModel : calls
    const tokens = tokensIn(shares)
    return tokens > 0
      ? shares.map((share) => ({ total, model, at: share.at, costUsd: (costUsd * share.tokens) / tokens }))
      : [{ total, model, at: total.at, costUsd }]
  })
}

/** The answer does not depend on the order in which the files were read. */
export function costsOf<Total extends PlacedTotal>(lineage: Total[]): Cost<Total>[] {
  const inOrder = lineage.toSorted((a, b) => a.ordinal - b.ordinal)
  return inOrder.flatMap((total) => costsOfRun(total, startOf(total, inOrder)))
}
