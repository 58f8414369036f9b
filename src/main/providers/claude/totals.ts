import { SLOT_MS, countOf, fieldsOf, stringOf } from '../transcript'
import type { Json, RunningTotal, Spending } from '../transcript'

const TOKEN_COUNTS = ['inputTokens', 'outputTokens', 'cacheReadInputTokens', 'cacheCreationInputTokens']

interface Run {
  ordinal: number
  calls: RunningTotal['calls']
  /** Each block of a message is a line that repeats its usage. */
  last?: { key: string; tokens: number }
  /** The last call that a fork has copied. */
  copied?: { from: string; at: number }
}

/** Follows the calls of one file up to each of the totals that Claude Code writes when it exits. */
export class Totals {
  private readonly run: Run

  constructor(
    memory: Json,
    private readonly conversationId: string,
  ) {
    this.run = (memory.run ??= { ordinal: 0, calls: [] }) as Run
  }

  noteCall(record: Json, { key, at, model, input, output }: Spending): void {
    const { run } = this
    const madeIn = stringOf(record.requestSessionId ?? record.sessionId) ?? this.conversationId
    if (madeIn !== this.conversationId) return void (run.copied = { from: madeIn, at })
    const counted = run.last?.key === key ? run.last.tokens : 0
    const tokens = Math.max(0, input + output - counted)
    run.last = { key, tokens: counted + tokens }
    // Gathered by slot, so that what is remembered of a long run stays small.
    const slot = Math.floor(at / SLOT_MS)
    const near = run.calls.findLast((one) => one.model === model && Math.floor(one.at / SLOT_MS) === slot)
    if (near) Object.assign(near, { at, tokens: near.tokens + tokens })
    else if (tokens > 0) run.calls.push({ at, model, tokens })
  }

  read({ modelUsage, startTime, totalDuration }: Json, lastWrittenAt: number | undefined): RunningTotal {
    const { run } = this
    const startedAt = countOf(startTime)
    const models = Object.entries(fieldsOf(modelUsage)).map(([name, own]) => [name, fieldsOf(own)] as const)
    const total = {
      lineage: String(startedAt),
      ordinal: run.ordinal++,
      at: lastWrittenAt ?? startedAt,
      costsUsd: Object.fromEntries(models.map(([name, own]) => [name, countOf(own.costUSD)])),
      tokens: models
        .flatMap(([, own]) => TOKEN_COUNTS.map((name) => countOf(own[name])))
        .reduce((a, b) => a + b, 0),
      durationMs: countOf(totalDuration),
      // Earlier ones were copied by a rewind, and paid for in their own conversation.
      calls: run.calls.splice(0).filter(({ at }) => at >= startedAt),
      // A fork of a conversation that had no total yet counts from its own start.
      forkOf: run.copied && startedAt < run.copied.at ? run.copied.from : undefined,
    }
    run.copied = undefined
    return total
  }
}
