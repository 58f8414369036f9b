import type { Usage } from '@shared/chat'
import { defined } from '@shared/defined'

export function withUsage(before: Usage | undefined, report: Usage, isIncrement = false): Usage {
  const usage = { ...before, ...defined(report) }
  if (isIncrement)
    for (const total of ['inputTokens', 'outputTokens', 'costUsd'] as const)
      if (report[total] !== undefined) usage[total] = (before?.[total] ?? 0) + report[total]
  return usage
}
