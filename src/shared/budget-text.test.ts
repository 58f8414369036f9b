import fc from 'fast-check'
import { expect, test } from 'vitest'
import { MOST_MINUTES, budgetSchema } from './budget'
import { describeUse, inTime, overrunOf, parseMinutes, parseTokens } from './budget-text'

test('amounts are read as people write them', () => {
  expect(['500k', '2M', '1.5 m', '1,200,000', '750', '1B'].map(parseTokens)).toEqual([
    5e5, 2e6, 1.5e6, 1.2e6, 750, 1e9,
  ])
  expect(['45m', '2h', '1h 30m', '1h30m', '1.5h', '90 min', '30s'].map(parseMinutes)).toEqual([
    45, 120, 90, 90, 90, 90, 0.5,
  ])
})

test.for(['', '0', '-5', '1,5M', '2 hours', '1e9', '9999B', 'k'])(
  '"%s" is refused as tokens and as a time',
  (text) => {
    expect(() => parseTokens(text)).toThrow(`"${text}" is not a number of tokens`)
    expect(() => parseMinutes(text)).toThrow(`"${text}" is not a time`)
  },
)

test('whatever is read is a budget that the engine takes, and a time reads back as it was written', () => {
  const read = (parse: (text: string) => number, text: string) => {
    try {
      return parse(text)
    } catch {
      return undefined
    }
  }
  fc.assert(
    fc.property(fc.stringMatching(/^[\d.,]{0,14} ?[kmbhs]?$/), (text) => {
      const budget = { tokens: read(parseTokens, text), minutes: read(parseMinutes, text) }
      expect(budgetSchema.parse(budget)).toEqual(budget)
    }),
  )
  fc.assert(
    fc.property(fc.integer({ min: 1, max: MOST_MINUTES * 60 }), (seconds) => {
      expect(parseMinutes(inTime(seconds / 60)) * 60).toBeCloseTo(seconds)
    }),
  )
})

test('a budget is used up when either part is reached', () => {
  const budget = { tokens: 2e6, minutes: 90 }
  const over = (tokens: number, ms: number) => overrunOf('Its', { budget, spent: { tokens, ms } })
  expect([
    over(2e6 - 1, 90 * 60_000 - 1),
    over(2e6, 5000),
    over(1234, 90 * 60_000),
    describeUse({ tokens: 500 }),
  ]).toEqual([
    undefined,
    'Its budget is used up: 2M of 2M tokens, 5s of 1h 30m.',
    'Its budget is used up: 1.23K of 2M tokens, 1h 30m of 1h 30m.',
    '0 of 500 tokens',
  ])
})
