import fc from 'fast-check'
import { expect, test } from 'vitest'
import { pairUp } from './pairing'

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
