import { expect, test } from 'vitest'
import { MusterError } from '@shared/errors'
import { actOrAskAgain } from './confirming'

const question = (refusal: Error | undefined, inspect: () => Promise<string>) => ({
  inspect,
  signatureOf: String,
  losesAnything: Boolean,
  act: () => (refusal ? Promise.reject(refusal) : Promise.resolve()),
})
const conflict = new MusterError('conflict', 'Refused')

test('it asks again only when the engine has refused a list that has changed', async () => {
  expect(
    await actOrAskAgain(
      question(undefined, async () => 'new'),
      'old',
    ),
  ).toBeUndefined()
  expect(
    await actOrAskAgain(
      question(conflict, async () => 'new'),
      'old',
    ),
  ).toBe('new')
})

test.each([
  ['the list is the same', conflict, async () => 'old'],
  ['the list cannot be read', conflict, () => Promise.reject(new Error('Gone'))],
  ['it is of another kind', new MusterError('failed', 'Refused'), async () => 'new'],
])('the refusal is shown when %s', async (_, refusal, inspect) => {
  await expect(actOrAskAgain(question(refusal, inspect), 'old')).rejects.toBe(refusal)
})
