import { z } from 'zod'
import { maybeNumber } from '../actions'
import type { ChatEvent } from '../chat'

const reportSchema = z.object({
  usage: z.object({
    inputTokens: z.number(),
    outputTokens: z.number(),
    totalTokens: maybeNumber,
    cachedReadTokens: maybeNumber,
    cachedWriteTokens: maybeNumber,
  }),
})

/** Turns an agent's reports of tokens into what each adds. */
export class TokenCounter {
  private counted = { inputTokens: 0, outputTokens: 0 }

  constructor(private readonly isCumulative: boolean) {}

  read(report: unknown): ChatEvent[] {
    const usage = reportSchema.safeParse(report).data?.usage
    if (!usage) return []
    const { outputTokens, totalTokens, cachedReadTokens, cachedWriteTokens } = usage
    const cached = (cachedReadTokens ?? 0) + (cachedWriteTokens ?? 0)
    // Only the total tells whether an agent's input already includes what was cached.
    const includesCached = (totalTokens ?? Infinity) < usage.inputTokens + cached + outputTokens
    const inputTokens = usage.inputTokens + (includesCached ? 0 : cached)
    const added = {
      inputTokens: Math.max(0, inputTokens - this.counted.inputTokens),
      outputTokens: Math.max(0, outputTokens - this.counted.outputTokens),
    }
    if (this.isCumulative) this.counted = { inputTokens, outputTokens }
    return [{ type: 'usage', isIncrement: true, usage: added }]
  }
}
