import fc from 'fast-check'
import { expect, test } from 'vitest'
import { diffLines } from './lines'
import { pairLines } from './pairs'

test('a replaced last line stays beside its replacement', () => {
  const lines = diffLines('@@ -1,2 +1,3 @@\n a\n-b\n\\ No newline at end of file\n+b\n+c\n+d\n')
  expect(pairLines(lines).map(String)).toEqual(['0,0', '1,1', '2,4', '3,5', ',6'])
})

test('each side reads as its own file, in order and with nothing left out', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom('+a', '-a', ' a', '@@')), (patch) => {
      const lines = diffLines(patch.join('\n'))
      const without = (kind: string) => lines.flatMap((line, index) => (line.kind === kind ? [] : index))
      expect(pairLines(lines).flatMap(([left]) => left ?? [])).toEqual(without('added'))
      expect(pairLines(lines).flatMap(([, right]) => right ?? [])).toEqual(without('removed'))
    }),
  )
})
