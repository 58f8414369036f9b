import { z } from 'zod'
import type { Allowance, Usage } from '@shared/chat'
import { windowName } from '@shared/text'
import { maybe, maybeNumber, maybeText } from '../actions'

const tokensSchema = z.object({ totalTokens: z.number(), inputTokens: z.number(), outputTokens: z.number() })
const windowSchema = maybe(
  z.object({ usedPercent: z.number(), windowDurationMins: maybeNumber, resetsAt: maybeNumber }),
)
const reportSchema = z.object({
  tokenUsage: maybe(z.object({ total: tokensSchema, last: tokensSchema, modelContextWindow: maybeNumber })),
  rateLimits: maybe(z.object({ limitName: maybeText, primary: windowSchema, secondary: windowSchema })),
})

/** From a report of tokens or of rate limits. */
export function usageIn(report: unknown): Usage {
  const { tokenUsage, rateLimits } = reportSchema.safeParse(report).data ?? {}
  const allowances = [rateLimits?.primary, rateLimits?.secondary].flatMap((window): Allowance[] => {
    if (!window) return []
    const { usedPercent, windowDurationMins: minutes, resetsAt } = window
    const name = [minutes ? windowName(minutes) : 'Usage', rateLimits?.limitName].filter(Boolean).join(' ')
    return [{ name, usedPercent, resetsAt: resetsAt && resetsAt * 1000 }]
  })
  return {
    inputTokens: tokenUsage?.total.inputTokens,
    outputTokens: tokenUsage?.total.outputTokens,
    contextTokens: tokenUsage?.last.totalTokens,
    contextWindow: tokenUsage?.modelContextWindow,
    rateLimits: allowances.length > 0 ? allowances : undefined,
  }
}
