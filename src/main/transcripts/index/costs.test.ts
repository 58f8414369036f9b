import fc from 'fast-check'
import { expect, test } from 'vitest'
import { costsOf } from './costs'
import type { PlacedTotal } from './costs'

const DAY_MS = 86_400_000
const runs = fc.array(
  fc.record({
    from: fc.nat(),
    isFork: fc.boolean(),
    cents: fc.integer({ min: 1, max: 500 }),
    tokens: fc.integer({ min: 1, max: 9000 }),
    readAs: fc.nat(),
  }),
  { minLength: 1, maxLength: 12 },
)

test('each run costs what it spent, on its own day, through any resumes and forks, read in any order', () => {
  fc.assert(
    fc.property(runs, (given) => {
      const latest: PlacedTotal[] = []
      const totals = given.map(({ from, isFork, cents, tokens, readAs }, day) => {
        const start = latest[from % latest.length]
        const place = start && !isFork ? latest.indexOf(start) : latest.length
        const at = day * DAY_MS
        const total: PlacedTotal = {
          lineage: '1',
          conversationId: String(place),
          ordinal: start && !isFork ? start.ordinal + 1 : 0,
          forkOf: isFork ? start?.conversationId : undefined,
          at,
          costsUsd: { opus: (start?.costsUsd.opus ?? 0) + cents },
          tokens: (start?.tokens ?? 0) + tokens,
          durationMs: (start?.durationMs ?? 0) + 1000,
          calls: [{ at, model: 'opus', tokens }],
        }
        latest[place] = total
        return { ...total, readAs }
      })
      const costs = costsOf(totals.toSorted((a, b) => a.readAs - b.readAs)).toSorted((a, b) => a.at - b.at)
      expect(costs.map(({ at, costUsd }) => [at / DAY_MS, costUsd])).toEqual(
        given.map(({ cents }, day) => [day, cents]),
      )
    }),
    { seed: 17 },
  )
})

test('a fork whose source is gone counts only its own share', () => {
  const calls = [{ at: 5, model: 'opus', tokens: 100 }]
  const fork = { lineage: '1', conversationId: 'b', ordinal: 0, forkOf: 'a', at: 5, durationMs: 9, calls }
  expect(costsOf([{ ...fork, costsUsd: { opus: 8 }, tokens: 400 }])).toMatchObject([{ costUsd: 2 }])
})
