// The settings that Git for Windows installs with, and a disk on which case does not count.
import { readdirSync } from 'node:fs'
import { expect } from 'vitest'
import { test } from '../support/fixtures'
import { lines, projectIn } from '../support/projects'

const crlf = (text: string) => text.replaceAll('\n', '\r\n')

test('converted line ends, modes and links that the disk cannot hold are no changes, and outlast a landing', async ({
  engine,
  world,
}) => {
  const { task, git, repository, rewind } = await projectIn(engine, world, { a: lines(40), tool: 'old\n' })
  for (const [key, value] of Object.entries({ autocrlf: 'true', symlinks: 'false', fileMode: 'false' }))
    git('config', `core.${key}`, value)
  git('update-index', '--chmod=+x', 'tool')
  const target = git('hash-object', '-w', world.write(`${repository}/link`, 'a'))
  git('update-index', '--add', '--cacheinfo', `120000,${target},link`)
  git('commit', '--quiet', '--message', 'From another system')
  const own = await task()
  expect([own.read('a'), own.read('link'), await own.changed()]).toEqual([crlf(lines(40)), 'a', []])

  // An agent's own files often have plain line feeds.
  own.write({ a: crlf(lines(40, { 2: 'kept', 30: 'dropped' })), tool: 'new\n', link: 'tool' })
  await own.discard('a', 1)
  const start = await own.checkpoint()
  own.write({ a: 'regretted', link: 'nowhere' })
  await rewind(start)
  expect([own.read('a'), own.read('link')]).toEqual([crlf(lines(40, { 2: 'kept' })), 'tool'])

  expect(await own.land()).toMatchObject({ landed: true })
  expect([
    git('ls-tree', '--format=%(objectmode) %(path)', 'main'),
    git('show', '--format=', '--numstat'),
    world.read(`${repository}/a`),
    git('status', '--short'),
    own.git('status', '--short'),
  ]).toEqual([
    '100644 a\n120000 link\n100755 tool',
    '1\t1\ta\n1\t1\tlink\n1\t1\ttool',
    crlf(lines(40, { 2: 'kept' })),
    '',
    '',
  ])
})

test('a rename in case alone outlasts an archive, and lands', async ({ engine, world }) => {
  const { task, git, repository, onMain } = await projectIn(engine, world, { 'src/button.ts': lines(9) })
  const own = await task()
  own.git('mv', 'src/button.ts', 'src/Button.ts')
  await engine.call('tasks.archive', { id: own.id })
  await engine.call('tasks.restore', { id: own.id })
  expect(await own.land()).toMatchObject({ landed: true })
  expect([onMain(), readdirSync(`${repository}/src`), git('status', '--short')]).toEqual([
    ['src/Button.ts'],
    ['Button.ts'],
    '',
  ])
})
