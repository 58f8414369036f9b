import type { Describer } from './describe'
import { Reading } from './reading'
import { listStored, stampOf } from './stored'
import type { Home, Stored } from './stored'

const MOST_KEPT = 200
/** File times can be this coarse. */
const SLACK_MS = 2000

interface Count {
  reading: Reading
  stamp?: string
  calls: Map<string, { at: number; tokens: number }>
}

/** Counts the tokens of conversations that are going on, without the index. Each time it reads only what is new. */
export class TokenCounts {
  private readonly counts = new Map<string, Count>()
  private last: Promise<unknown> = Promise.resolve()

  constructor(private readonly describer: Describer) {}

  /** With its subagents'. One at a time, since a reading cannot be advanced twice at once. */
  since(homes: Home[], id: string, since: number): Promise<number> {
    const counted = this.last.then(() => this.count(homes, id, since))
    this.last = counted.catch(() => undefined)
    return counted
  }

  private async count(homes: Home[], id: string, since: number): Promise<number> {
    const recent = listStored(homes).stored.filter(({ updatedAt }) => updatedAt >= since - SLACK_MS)
    const described = []
    for (const stored of recent) {
      const known = await this.describer.known(stored).catch(() => stored.about)
      described.push({ stored, id: known.id ?? stored.idStart, parentId: known.parentId })
    }
    const family = new Set(described.filter((one) => one.id === id || one.parentId === id))
    for (const parent of family) for (const one of described) if (one.parentId === parent.id) family.add(one)

    const calls: Count['calls'] = new Map()
    for (const { stored } of family)
      for (const [key, call] of await this.callsIn(stored)) calls.set(key, call)
    return [...calls.values()].reduce((sum, { at, tokens }) => (at >= since ? sum + tokens : sum), 0)
  }

  private async callsIn(stored: Stored): Promise<Count['calls']> {
    const calls: Count['calls'] = new Map()
    const count = this.counts.get(stored.key) ?? {
      calls,
      reading: new Reading(stored, {
        message: () => undefined,
        spend: ({ key, at, input, output }) => void calls.set(key, { at, tokens: input + output }),
      }),
    }
    this.counts.delete(stored.key)
    this.counts.set(stored.key, count)
    for (const key of [...this.counts.keys()].slice(0, -MOST_KEPT)) this.counts.delete(key)
    if (count.stamp !== stampOf(stored)) await count.reading.advance()
    count.stamp = stampOf(stored)
    return count.calls
  }
}
