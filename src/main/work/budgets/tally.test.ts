import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { SessionTally } from '@shared/budget'
import { tallyFor, totalOf, withCount } from './tally'

test('each call counts once, through clears, rewinds and readings that fail', () => {
  const step = fc.oneof(fc.integer({ min: 1, max: 1000 }), fc.constantFrom('clear', 'rewind', 'unreadable'))
  fc.assert(
    fc.property(fc.array(step), (steps) => {
      let [conversationId, paid] = ['first', 0]
      let calls: { at: number; tokens: number }[] = []
      let tally: SessionTally | undefined
      for (const [index, one] of steps.entries()) {
        const at = 10 * (index + 1)
        if (typeof one === 'number') {
          calls.push({ at, tokens: one })
          paid += one
        } else if (one !== 'unreadable') {
          conversationId = String(index)
          calls = one === 'clear' ? [] : calls.slice(0, -1)
        }
        const next = tallyFor(tally, { conversationId, createdAt: 0 })
        const read = one === 'unreadable' ? [] : calls.filter((call) => call.at >= next.since)
        tally = withCount(
          next,
          read.reduce((sum, { tokens }) => sum + tokens, 0),
          at + 1,
        )
        expect(totalOf({ session: tally })).toBe(paid)
      }
    }),
  )
})
