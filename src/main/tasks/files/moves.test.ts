import { mkdirSync, rmSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { filesIn } from '../../../../e2e/support/checkouts'
import { World } from '../../../../e2e/support/world'
import { foldersOf } from '../../git/raw-path'
import { foldersAround, putIn, refuseObstacles, stampIn, takeOut } from './moves'

const layout = fc
  .subarray(['a', 'a/b', 'a/b/c', 'a/d', 'e', 'f/g'])
  .map((paths) => paths.filter((path) => !foldersOf(path).some((folder) => paths.includes(folder))))

test('files are swapped wholly, and taken out again from wherever that was cut off', async () => {
  await fc.assert(
    fc.asyncProperty(layout, layout, fc.nat(8), async (old, fresh, failing) => {
      const world = new World()
      const places = { root: world.path('root'), incoming: world.path('new'), outgoing: world.path('old') }
      for (const folder of Object.values(places)) mkdirSync(folder)
      for (const path of old) world.write(`root/${path}`, `old ${path}`, 0o600)
      for (const path of fresh) world.write(`new/${path}`, `new ${path}`)
      const [before, after] = [filesIn(places.root), filesIn(places.incoming)]
      const moves = [...new Set([...old, ...fresh])].map((path) => ({
        path,
        old: stampIn(places.root, path),
        fresh: stampIn(places.incoming, path),
      }))
      const folders = foldersAround(places.root, moves)
      refuseObstacles(places.root, moves)

      if (fresh[failing]) rmSync(world.path('new', fresh[failing]))
      const outcome = await putIn(places, moves, []).then(
        () => filesIn(places.root),
        () => 'cut off',
      )
      expect(outcome).toEqual(fresh[failing] ? 'cut off' : after)
      for (let round = 0; round < 2; round++) takeOut(places, moves, folders)
      expect(filesIn(places.root)).toEqual(before)
      rmSync(world.root, { recursive: true })
    }),
  )
})
