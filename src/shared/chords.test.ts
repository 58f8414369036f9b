import fc from 'fast-check'
import { expect, test } from 'vitest'
import { KEYS, chordLabel, isNeededByTerminals, parseChord } from './chords'

const SPELLINGS = {
  Ctrl: ['Ctrl', 'Control'],
  Alt: ['Alt', 'Option'],
  Shift: ['Shift'],
  Meta: ['Meta', 'Cmd', 'Command'],
}

const modifiers = fc
  .subarray(Object.entries(SPELLINGS))
  .filter((held) => held.some(([name]) => name !== 'Shift'))

test('a chord reads the same in any order, letter case, spacing and spelling', () => {
  fc.assert(
    fc.property(modifiers, fc.constantFrom(...KEYS), fc.gen(), (held, key, pick) => {
      const parts = [...held.map(([, spellings]) => pick(fc.constantFrom<string[]>, ...spellings)), key]
      const shuffled = pick(() => fc.shuffledSubarray(parts, { minLength: parts.length }))
      const written = pick(() => fc.mixedCase(fc.constantFrom(shuffled.join('+'), shuffled.join(' + '))))
      expect(parseChord(written)).toBe([...held.map(([name]) => name), key].join('+'))
    }),
    { numRuns: 500 },
  )
})

test('any text is refused, or gives a chord that reads back as itself', () => {
  const piece = fc.oneof(fc.constantFrom('ctrl', 'Shift', 'cmd', 'j', 'F5', '', '__proto__'), fc.string())
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 4 }), (pieces) => {
      const chord = parseChord(pieces.join('+'))
      expect(chord && parseChord(chord)).toBe(chord)
    }),
    { numRuns: 2000 },
  )
})

test.for(['', 'J', 'Shift+J', 'Enter', 'Ctrl', 'Ctrl+', 'Ctrl+J+K', 'Crtl+J', 'Ctrl+é', 'Ctrl+F25'])(
  '"%s" is not a chord',
  (text) => expect(parseChord(text)).toBeUndefined(),
)

test('a chord is shown as its platform does, and one that terminals use is known', () => {
  expect(chordLabel('Shift+Meta+Down', 'darwin')).toBe('⇧⌘↓')
  expect(chordLabel('Ctrl+Shift+Down', 'linux')).toBe('Ctrl+Shift+↓')
  const chords = ['Ctrl+C', 'Alt+B', 'F5', 'Ctrl+Shift+C', 'Ctrl+Alt+J', 'Meta+C']
  expect(chords.filter(isNeededByTerminals)).toEqual(['Ctrl+C', 'Alt+B', 'F5'])
})
