import fc from 'fast-check'
import { expect, test } from 'vitest'
import { pairUp, withKnownTurns } from './pairing'

const messages = fc.array(
  fc.record({
    text: fc.constantFrom('go on', 'yes', 'again'),
    context: fc.constantFrom(undefined, 'fresh'),
    hasAnchor: fc.boolean(),
    isStored: fc.boolean(),
  }),
  { maxLength: 12 },
)

test('a message is paired with its own stored form or with none, and with it whenever all are stored', () => {
  fc.assert(
    fc.property(messages, (all) => {
      const ours = all.map(({ text, context, hasAnchor }, position): any => ({
        text,
        context,
        position,
        anchor: hasAnchor ? String(position) : undefined,
      }))
      const stored = all.map(({ text, context }, position) => ({
        anchor: String(position),
        text: context ? `${text}\n\n${context}` : text,
      }))
      const some = stored.filter((_, position) => all[position].isStored)
      for (const [item, { anchor }] of pairUp(ours, some)) expect(anchor).toBe(String(item.position))
      expect(pairUp(ours, stored).size).toBe(all.length)
    }),
    { seed: 17, numRuns: 500 },
  )
})

test('a replay keeps the turns that were seen, adds new ones, and drops those that the agent no longer has', () => {
  const items = (...lines: string[]): any[] =>
    lines.map((line) => ({ kind: line.split(' ')[0], text: line.split(' ')[1] }))
  expect(
    withKnownTurns(
      items(
        'user one',
        'tool failed',
        'user two',
        'tool first',
        'tool second',
        'user typed',
        'assistant new',
      ),
      items(
        'user one',
        'tool denied',
        'notice why',
        'user two',
        'tool first',
        'user rewound',
        'assistant gone',
      ),
    ),
  ).toEqual(
    items(
      'user one',
      'tool denied',
      'notice why',
      'user two',
      'tool first',
      'tool second',
      'user typed',
      'assistant new',
    ),
  )
})
