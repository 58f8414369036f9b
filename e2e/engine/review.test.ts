import { renameSync, rmSync, symlinkSync } from 'node:fs'
import { expect } from 'vitest'
import type { Params } from '@shared/contract'
import { filesIn } from '../support/checkouts'
import type { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { lines } from '../support/projects'
import { isWindows } from '../support/world'

/** Git would take it for a pattern. */
const ODD = isWindows ? '[a-z]one' : ':(glob)*'

async function look(engine: TestEngine, taskId: string, scope?: Params<'review.changes'>['scope']) {
  const { files, from, to } = await engine.call('review.changes', { taskId, scope })
  const file = (path: string) => ({
    taskId,
    from,
    to,
    path,
    oldPath: files.find((one) => one.path === path)?.oldPath,
  })
  return { files, to, file, summary: files.map(({ status, path }) => `${status} ${path}`) }
}

test('a task on trunk shows commits, edits, new, renamed, binary and huge files, and nothing of its base', async ({
  engine,
  world,
}) => {
  const repository = world.repository('api', { edited: '1\n', gone: 'g\n', old: lines(20) }, 'trunk')
  const { id, path } = await engine.task(repository)
  world.commit(repository, { elsewhere: 'e\n' })
  world.commit(path, { committed: 'c\n' })
  renameSync(`${path}/old`, `${path}/renamed`)
  rmSync(`${path}/gone`)
  const files = {
    edited: '2\n',
    [ODD]: 'odd\n',
    image: '\0\x01',
    large: lines(60_000),
    huge: lines(400_000),
  }
  for (const [name, text] of Object.entries(files)) world.write(`${path}/${name}`, text)

  const { summary, file } = await look(engine, id)
  expect(summary).toEqual([
    `added ${ODD}`,
    'added committed',
    'modified edited',
    'deleted gone',
    'added huge',
    'added image',
    'added large',
    'renamed renamed',
  ])
  const diff = (name: string, evenIfLarge?: boolean) =>
    engine.call('review.diff', { ...file(name), evenIfLarge })
  expect((await diff('edited')).patch.trimEnd()).toBe('@@ -1 +1 @@\n-1\n+2')
  expect((await diff(ODD)).patch.trimEnd()).toBe('@@ -0,0 +1 @@\n+odd')
  expect(await Promise.all([diff('renamed'), diff('image'), diff('large'), diff('huge', true)])).toEqual([
    { patch: '' },
    { patch: '', withheld: 'binary' },
    { patch: '', withheld: 'large' },
    { patch: '', withheld: 'huge' },
  ])
  expect((await diff('large', true)).patch).toContain('+line 59999')
  expect((await look(engine, id, 'uncommitted')).summary).not.toContain('added committed')
})

test('a mark holds until its file changes, and “since I last looked” shows only what is new', async ({
  engine,
  world,
}) => {
  const task = await engine.task(world.repository())
  for (const name of ['a', 'b']) world.write(`${task.path}/${name}`, name)
  const first = await look(engine, task.id)
  for (const { path, version } of first.files)
    await engine.call('review.markViewed', { taskId: task.id, path, version })
  await engine.call('review.markSeen', { taskId: task.id, to: first.to })
  await expect.poll(() => engine.latest(task)?.changes?.files).toBe(2)
  const revision = engine.latest(task)?.revision ?? 0

  world.write(`${task.path}/b`, 'c')
  await expect.poll(() => engine.latest(task)?.revision).toBeGreaterThan(revision)
  world.git(task.path, 'gc', '--quiet', '--prune=now')
  expect((await look(engine, task.id)).files.map(({ viewed }) => viewed)).toEqual([true, false])
  expect((await look(engine, task.id, 'unseen')).summary).toEqual(['modified b'])
})

test('a hunk or a file is discarded alone, only as it was shown, and comes back', async ({
  engine,
  world,
}) => {
  const { id, path } = await engine.task(world.repository('api', { a: lines(40), old: lines(9) }))
  world.write(`${path}/a`, lines(40, { 2: 'first', 30: 'second' }))
  renameSync(`${path}/old`, `${path}/new`)
  const before = filesIn(path)
  const { file } = await look(engine, id)

  const hunk = await engine.call('review.discard', { ...file('a'), hunk: 1 })
  expect(world.read(`${path}/a`)).toBe(lines(40, { 2: 'first' }))
  await expect(engine.call('review.discard', file('a'))).rejects.toThrow('has changed since it was shown')
  const rename = await engine.call('review.discard', file('new'))
  expect(Object.keys(filesIn(path)).sort()).toEqual(['a', 'old'])

  world.write(`${path}/later`, 'kept')
  for (const { undo, paths } of [hunk, rename]) await engine.call('checkpoints.restore', { id: undo, paths })
  expect(filesIn(path)).toEqual({ ...before, later: expect.any(String) })
})

test(
  'a discard never reaches through a link or out of the worktree',
  { tags: ['posix'] },
  async ({ engine, world }) => {
    const { id, path } = await engine.task(world.repository('api', { 'dir/file': 'inside' }))
    world.write('scratch/file', 'outside')
    world.write('scratch/other', 'outside')
    rmSync(`${path}/dir`, { recursive: true })
    for (const name of ['dir', 'link']) symlinkSync(world.path('scratch'), `${path}/${name}`)
    const before = filesIn(world.path('scratch'))
    const { file } = await look(engine, id)
    for (const name of ['link/other', '../../../../scratch/other', world.path('scratch/other')])
      await expect(engine.call('review.discard', file(name))).rejects.toThrow(/no change to discard|outside/)
    await engine.call('review.discard', file('link'))
    const { undo, paths } = await engine.call('review.discard', file('dir/file'))
    expect([filesIn(world.path('scratch')), world.read(`${path}/dir/file`)]).toEqual([before, 'inside'])
    await engine.call('checkpoints.restore', { id: undo, paths })
    expect(filesIn(world.path('scratch'))).toEqual(before)
  },
)

test(
  'a commit runs the user’s hooks, and a refusal says why',
  { tags: ['no-wine'] },
  async ({ engine, world }) => {
    const repository = world.repository()
    const { id: taskId, path } = await engine.task(repository)
    const commit = () => engine.call('review.commit', { taskId, message: '--amend\n\n# $(body)' })
    await expect(commit()).rejects.toThrow('nothing to commit')
    world.write(`${path}/a`, 'a')
    const hook = world.write(
      `${repository}/.git/hooks/pre-commit`,
      '#!/bin/sh\necho Lint failed; exit 1',
      0o755,
    )
    await expect(commit()).rejects.toThrow('Lint failed')
    rmSync(hook)
    expect(world.git(path, 'log', '-1', '--format=%B', (await commit()).commit)).toBe('--amend\n\n# $(body)')
  },
)

test(
  'the editor gets the file as one argument, and outlives Muster',
  { tags: ['posix'] },
  async ({ engine, world }) => {
    const { id: taskId, path } = await engine.task(world.repository())
    world.script('code', `printf '%s\\n' "$@" > ${world.path('opened')}; exec sleep 7009`)
    await expect(engine.call('review.openInEditor', { taskId, path: '../x' })).rejects.toThrow(
      'outside the task',
    )
    await engine.call('review.openInEditor', { taskId, path: 'a $(b).txt', line: 3 })
    await expect.poll(() => world.read('opened')).toBe(`--goto\n${path}/a $(b).txt:3\n`)
    await expect.poll(() => world.pidOf('sleep 7009')).toBeDefined()
    await engine.stop()
    expect(world.pidOf('sleep 7009')).toBeDefined()
  },
)
