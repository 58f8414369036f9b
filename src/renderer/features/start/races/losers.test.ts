import { expect, test } from 'vitest'
import type { Result } from '@shared/contract'
import type { Task } from '@shared/model'
import { confirmationsOf, dropsAnything, inspectLosers } from './losers'

test('an entrant that cannot be inspected is not confirmed, and does not hold up the others', async () => {
  const losers = await inspectLosers([{ id: 'broken' }, { id: 'big' }] as Task[], async (id) => {
    if (id === 'broken') throw new Error('Unreadable.')
    return {
      dropped: [{ path: 'data', bytes: 9 }],
      confirmations: { archive: 'to archive', delete: 'to delete' },
    } as Result<'tasks.inspect'>
  })
  expect(confirmationsOf(losers)).toEqual({ big: 'to archive' })
  expect(losers.map(dropsAnything)).toEqual([false, true])
  expect(losers[0]?.problem).toBe('Unreadable.')
})
