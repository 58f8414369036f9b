import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseCall } from '../../main/api/rpc/rpc'
import { sentenceFor } from './error-sentences'

const refusalOf = (method, params) => (parseCall({ id: 1, method, params }) as any).refusal.error.message

test.each([
  [
    'tasks.start',
    { projectId: 'p', prompt: 'x'.repeat(120_001) },
    'The prompt must have at most 120,000 characters.',
  ],
  [
    'sessions.prompt',
    { id: 's', text: 'x'.repeat(2 ** 20 + 1) },
    'The message must have at most 1,048,576 characters.',
  ],
  ['tasks.land', { id: 't', fixRounds: 11 }, 'The number of rounds must be at most 10.'],
  ['tasks.update', { id: 't', base: '-x' }, 'The base must not start with "-".'],
  ['tasks.inspect', 5, 'The request must be an object, in { }.'],
  [
    'tasks.fly',
    {},
    'The engine on that machine is of an earlier version, which cannot do this. Update Muster there.',
  ],
])('the engine’s refusal of %s reads as a sentence', (method, params, sentence) => {
  expect(sentenceFor(refusalOf(method, params))).toBe(sentence)
})

test.each([
  ["EACCES: permission denied, mkdir '/srv/it's'", "Permission denied: /srv/it's"],
  ['ENOSPC: no space left on device, write', 'No space left on device.'],
  ['Codex refused: {"error":{"message":"No such model.","code":400}}', 'Codex refused: No such model.'],
  ['{"error":"Signed out"}', 'Signed out'],
  ['It printed {"a": 1}', 'It printed {"a": 1}'],
])('%s', (message, sentence) => {
  expect(sentenceFor(message)).toBe(sentence)
})

test('a sentence stays as it is', () => {
  fc.assert(
    fc.property(fc.string(), (rest) => {
      fc.pre(!rest.includes('{"'))
      expect(sentenceFor(`That failed. ${rest}`)).toBe(`That failed. ${rest}`)
    }),
  )
})
