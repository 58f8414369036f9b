import fc from 'fast-check'
import { expect, test } from 'vitest'
import { EarlyKeys } from './early-keys'

function piecesOf(...typed: (string | Uint8Array)[]) {
  const keys = new EarlyKeys()
  for (const one of typed) keys.add(Buffer.from(one))
  const pieces = []
  for (let piece; (piece = keys.takeNext());) pieces.push(piece)
  return pieces
}

test('an Enter comes by itself, except within a paste, and reports are dropped', () => {
  expect(piecesOf('\x1b[I', 'a', 'b\r', '\x1b[200~c\rd\x1b[201~\r')).toEqual([
    'ab',
    '\r',
    '\x1b[200~c\rd\x1b[201~',
    '\r',
  ])
})

test('however keys are split, all arrive in order', () => {
  const key = fc.constantFrom('a', 'é', '🙂', '\r', '\x1b\r', '\x1b[A', '\x7f', '\x1b[200~', '\x1b[201~')
  fc.assert(
    fc.property(fc.array(key), fc.nat(), (keys, at) => {
      const bytes = Buffer.from(keys.join(''))
      const cut = at % (bytes.length + 1)
      expect(piecesOf(bytes.subarray(0, cut), bytes.subarray(cut)).join('')).toBe(keys.join(''))
    }),
  )
})

test('what an agent never got is kept as text', () => {
  const keys = new EarlyKeys()
  keys.add(Buffer.from('fixx\x7f it\x1b[A\r'))
  expect([keys.takeText(), keys.isEmpty]).toEqual(['fix it', true])
})
