import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe } from 'vitest'
import { test } from '../support/fixtures'
import { liveThrough } from '../support/repositories/life'
import { PLACEMENTS } from '../support/repositories/placements'
import { TOOLS } from '../support/repositories/tools'

const { MUSTER_TEST_NEWEST_GIT: NEWEST_GIT, MUSTER_TEST_LEFTHOOK: LEFTHOOK } = process.env

for (const isNewest of [false, true])
  describe(isNewest ? 'with the newest git' : 'with the system’s git', () => {
    for (const layout of [...PLACEMENTS, ...TOOLS].filter(({ needs }) => isNewest || needs !== 'newest git'))
      test(`a task lives its whole life in: ${layout.name}`, async ({ world, skip }) => {
        skip(isNewest && !NEWEST_GIT, 'micromamba could not install git.')
        skip(
          layout.needs === 'lefthook' && !LEFTHOOK,
          'lefthook is not on the PATH, and micromamba could not install it.',
        )
        if (isNewest && NEWEST_GIT) symlinkSync(NEWEST_GIT, join(world.bin, 'git'))
        await liveThrough(world, layout)
      })
  })
