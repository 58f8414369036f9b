import fc from 'fast-check'
import { expect, test } from 'vitest'
import { claude } from './claude'
import { codex } from './codex'
import { custom } from './custom'
import { hookSignals } from './hook-events'
import { parseProgramStatus } from './program-status'

test('any message survives OSC 7501, in any order of fields', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: 'grapheme', minLength: 1 }),
      fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 }),
      (detail, order) => {
        const fields = ['state=blocked', 'app=x', 'later=1', `msg=${Buffer.from(detail).toString('base64')}`]
        expect(parseProgramStatus(order.map((index) => fields[index]).join(':'))).toMatchObject({
          reading: { activity: 'waiting', detail },
        })
      },
    ),
  )
})

test('rubbish says nothing', () => {
  fc.assert(
    fc.property(fc.string(), fc.jsonValue(), (text, json) => {
      expect(parseProgramStatus(`state=x${text}`)).toBeUndefined()
      expect(hookSignals(json)).toEqual([])
    }),
  )
  expect(parseProgramStatus('state=constructor')).toBeUndefined()
})

test.for([
  [claude, ' Do you want to proceed?\n ❯ 1. Yes\n   2. No\n\n Esc to cancel · Tab to amend', true],
  [claude, '● Press Esc to cancel, it says.\n────\n❯\n────\n  ? for shortcuts', false],
  [codex, '› 1. Yes, proceed (y)\n\n  Press enter to confirm or esc to cancel', true],
  [codex, '• Press enter to confirm.\n\n› Ask Codex to do anything\n  ? for shortcuts', false],
  [codex, '• Working (3s • esc to interrupt)', false],
  [custom, 'Continue?\n  1) Yes\n  2) No', true],
  [custom, '> 1. Dark\n  2. Light', true],
  [custom, '1. One\n2. Two\n3. Three\nEnter a number:', true],
  [custom, 'Steps taken:\n1. Read\n2. Wrote\n>', false],
] as const)('a dialog is told from words about one (%#)', ([provider, screen, isDialog]) => {
  expect(provider.screen.some(({ pattern }) => pattern.test(screen))).toBe(isDialog)
})
