import { existsSync } from 'node:fs'
import { expect } from 'vitest'
import { muster, serveSocket } from '../support/cli'
import { test } from '../support/fixtures'

test('the command says that a task was not set up, and saves the proposal only when told to', async ({
  world,
}) => {
  const cwd = world.repository('api', { '.gitignore': '.env' })
  world.write(`${cwd}/.env`, 'KEY=1')
  await serveSocket(world)
  const start = (title: string) => muster(world, ['new', '-a', 'shell', '-t', title], { cwd })
  expect(await start('first')).toMatchObject({ code: 0, stderr: expect.stringContaining('"muster init"') })
  expect(JSON.parse((await muster(world, ['init'], { cwd })).stdout)).toEqual({ copy: ['.env'] })
  expect(existsSync(`${cwd}/muster.json`)).toBe(false)

  expect((await muster(world, ['init', '--yes'], { cwd })).stderr).toContain(`Saved as ${cwd}/muster.json`)
  expect(await start('second')).toMatchObject({ code: 0, stderr: '' })
  expect(world.read('home/muster/api/second/.env')).toBe('KEY=1')
  expect((await muster(world, ['init', '--yes'], { cwd })).code).toBe(1)
})
