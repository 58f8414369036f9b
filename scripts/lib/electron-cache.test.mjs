import { readdirSync, utimesSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, vi } from 'vitest'
import { test } from '../../e2e/support/fixtures'
import { EXECUTABLE, fillOnce } from './electron-cache.mjs'

const fetching = (world, content) => (work) => {
  world.write(join(work, 'dist', EXECUTABLE), content)
  return join(work, 'dist')
}

test('the loser of a race keeps the copy of the winner, and nobody fetches again', ({ world }) => {
  const destination = world.path('cache/electron-1')
  fillOnce(destination, (work) => {
    fillOnce(destination, fetching(world, 'winner'))
    return fetching(world, 'loser')(work)
  })
  const again = vi.fn()
  fillOnce(destination, again)
  expect(again).not.toHaveBeenCalled()
  expect(world.read(`cache/electron-1/${EXECUTABLE}`)).toBe('winner')
  expect(readdirSync(world.path('cache'))).toEqual(['electron-1'])
})

test('a damaged copy is replaced, and what a killed fetch left is cleared', ({ world }) => {
  world.write('cache/electron-1/resources.pak', '')
  world.write('cache/fetching-running/part', '')
  utimesSync(dirname(world.write('cache/fetching-killed/part', '')), 0, 0)
  fillOnce(world.path('cache/electron-1'), fetching(world, 'whole'))
  expect(world.read(`cache/electron-1/${EXECUTABLE}`)).toBe('whole')
  expect(readdirSync(world.path('cache'))).toEqual(['electron-1', 'fetching-running'])
})
