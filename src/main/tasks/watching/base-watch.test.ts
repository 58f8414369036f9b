import { expect, test } from 'vitest'
import { mayName } from './base-watch'

test('a ref’s file names its branch however the disk spells it', () => {
  expect([
    mayName(['heads', 'Release', 'cafe\u0301'], 'release/caf\u00e9'),
    mayName(['remotes', 'origin', 'release'], 'Release/next'),
    mayName(['heads', 'release', 'cafe'], 'release/caf\u00e9'),
  ]).toEqual([true, true, false])
})
