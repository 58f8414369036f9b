import { z } from 'zod'
import type { Allowance, Usage } from '@shared/chat'
import { maybe, maybeNumber, maybeText } from '../actions'

const modelUsageSchema = z.object({
  inputTokens: z.number(),
  outputTokens: z.number(),
  cacheReadInputTokens: z.number().catch(0),
  cacheCreationInputTokens: z.number().catch(0),
  contextWindow: maybeNumber,
})
const resultSchema = z.object({
  total_cost_usd: maybeNumber,
  modelUsage: maybe(z.record(z.string(), modelUsageSchema)),
})

export function usageIn(result: object, currentModel = ''): Usage {
  const { modelUsage = {}, total_cost_usd: costUsd } = resultSchema.parse(result)
  const models = Object.values(modelUsage)
  const sum = (count: (model: z.infer<typeof modelUsageSchema>) => number): number =>
    models.reduce((total, model) => total + count(model), 0)
  if (models.length === 0) return {}
  return {
    inputTokens: sum(
      (model) => model.inputTokens + model.cacheReadInputTokens + model.cacheCreationInputTokens,
    ),
    outputTokens: sum((model) => model.outputTokens),
    contextWindow: (modelUsage[currentModel] ?? models.at(-1))?.contextWindow,
    costUsd,
  }
}

const WINDOWS: Record<string, string> = {
  five_hour: '5-hour',
  seven_day: '7-day',
  seven_day_opus: '7-day Opus',
  seven_day_sonnet: '7-day Sonnet',
  overage: 'Extra usage',
}
const windowSchema = z.object({ utilization: maybeNumber, resetsAt: maybeNumber })
const limitSchema = z.object({
  rate_limit_info: windowSchema.extend({
    status: maybeText,
    rateLimitType: maybeText,
    unifiedWindows: maybe(z.record(z.string(), windowSchema)),
  }),
})

/** From a `rate_limit_event`, which gives shares of 1 and times in seconds. */
export function allowancesIn(event: object): Allowance[] {
  const info = limitSchema.safeParse(event).data?.rate_limit_info
  if (!info) return []
  const { status, rateLimitType = '', unifiedWindows, resetsAt } = info
  const utilization = status === 'rejected' ? 1 : info.utilization
  const windows = {
    ...unifiedWindows,
    ...(utilization !== undefined && { [rateLimitType]: { utilization, resetsAt } }),
  }
  return Object.entries(WINDOWS).flatMap(([type, name]) => {
    const { utilization: share, resetsAt: seconds } = windows[type] ?? {}
    return share === undefined ? [] : { name, usedPercent: share * 100, resetsAt: seconds && seconds * 1000 }
  })
}
