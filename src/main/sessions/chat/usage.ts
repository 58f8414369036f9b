import type { Usage } from '@shared/chat'
import { defined } from '@shared/defined'

export function withUsage(before: Usage | undefined, report: Usage, isIncrement = false): Usage {
  const usage = { ...before, ...defined(report) }
  // A report may name only the allowance that has changed.
  if (report.rateLimits) {
    const all = [...(before?.rateLimits ?? []), ...report.rateLimits]
    usage.rateLimits = [...new Map(all.map((allowance) => [allowance.name, allowance])).values()]
  }
  if (isIncrement)
    for (const total of ['inputTokens', 'outputTokens', 'costUsd'] as const)
      if (report[total] !== undefined) usage[total] = (before?.[total] ?? 0) + report[total]
  return usage
}
