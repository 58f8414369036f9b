import { appendFileSync, chmodSync, existsSync, mkdirSync, rmSync } from 'node:fs'
import { expect } from 'vitest'
import { filesIn } from '../support/checkouts'
import { test } from '../support/fixtures'
import { lines, projectIn } from '../support/projects'
import { isWindows } from '../support/world'

const SECRETS = { '.gitignore': 'data/\n.env.local\n', 'data/db': 'SECRET rows', '.env.local': 'SECRET key' }

test('what a turn ignored stays on the disk and out of every ref, through a rewind, its undo and a landing', async ({
  engine,
  world,
}) => {
  const { task, rewind, undo, isUnderRef, onMain, git } = await projectIn(engine, world)
  world.write('home/.config/git/ignore', '*.swp\n')
  const [own, other] = [await task({ work: 'w', 'a.swp': 'SECRET swap' }), await task({ 'data/schema': 's' })]
  const start = await own.checkpoint()
  own.write(SECRETS)
  const before = filesIn(own.path)

  const rewound = await rewind(start)
  expect(rewound.note).toBe('Still ignored here, although the rule has gone: .env.local, data.')
  expect([own.read('.gitignore'), own.read('data/db'), own.git('status', '--short')]).toEqual([
    '',
    'SECRET rows',
    '?? work',
  ])
  own.write({ 'data/later': 'new work' })
  expect([await own.changed(), await other.changed()]).toEqual([['data/later', 'work'], ['data/schema']])
  rmSync(`${own.path}/data/later`)
  await undo(rewound)
  expect(filesIn(own.path)).toEqual(before)
  await own.checkpoint()
  expect(git('config', '--local', '--list')).not.toContain('includeif')

  await own.discard('.gitignore')
  await engine.call('tasks.archive', { id: own.id })
  await engine.call('tasks.restore', { id: own.id })
  own.git('add', '--all')
  expect(await own.land()).toMatchObject({ landed: true })
  expect([onMain(), isUnderRef('SECRET'), own.read('.env.local')]).toEqual([
    ['a', 'work'],
    false,
    'SECRET key',
  ])
  await engine.call('tasks.delete', { id: own.id, force: true })
  expect(git('config', '--local', '--list')).not.toContain('includeif')
})

test('a landing that drops an ignore rule exposes nothing in the user’s checkout, and "!" rules are refused', async ({
  engine,
  world,
}) => {
  const { task, repository, git } = await projectIn(engine, world, { '.gitignore': '*.env\n' })
  world.write(`${repository}/[my] prod.env`, 'SECRET')
  const negating = await task({ '.gitignore': '*.env\n!*prod.env\n' })
  expect((await negating.land()).reason).toMatch(/prod\.env .* would expose it/)
  expect(await (await task({ '.gitignore': '' })).land()).toMatchObject({ landed: true })
  expect([git('status', '--short'), world.read(`${repository}/[my] prod.env`)]).toEqual(['', 'SECRET'])
})

test('a rewind keeps a file that its checkpoint lacks only for having been ignored, and an undo one that is ignored now', async ({
  engine,
  world,
}) => {
  const { task, rewind, undo } = await projectIn(engine, world, { '.gitignore': '.env\n' })
  const own = await task({ '.env': 'key', draft: 'd' })
  const start = await own.checkpoint()
  own.write({ '.gitignore': '' })
  own.git('add', '.env')
  rmSync(`${own.path}/draft`)
  const rewound = await rewind(start)
  expect([own.read('.env'), await own.changed()]).toEqual(['key', ['.env', 'draft']])

  world.write(own.git('rev-parse', '--path-format=absolute', '--git-path', 'info/exclude'), 'draft\n')
  expect([(await undo(rewound)).note, own.read('draft')]).toEqual([
    expect.stringContaining('ignores it now: draft'),
    'd',
  ])
})

test.for(['rebases', 'merges', 'lands', 'rebases on a branch that lands later'])(
  'a task that %s, and is rewound past that, takes nothing of another from main',
  { tags: ['slow'] },
  async (way, { engine, world }) => {
    const { task, rewind, onMain, git } = await projectIn(engine, world)
    const [x, y] = [
      await task({ x: 'x', a: lines(40, { 1: 'x' }) }),
      await task({ y: 'y', a: lines(40, { 30: 'y' }) }),
    ]
    const start = await y.checkpoint()
    const isLater = way.endsWith('later')
    world.commit(x.path, {}, 'X')
    if (!isLater) await x.land()
    world.commit(y.path, { later: 'l' }, 'Y')
    if (way === 'lands') await y.land()
    else y.git(way === 'merges' ? 'merge' : 'rebase', isLater ? (x.branch ?? '') : 'main')
    y.write({ last: 'l' })
    y.git('branch', 'backup')

    const preview = await engine.call('review.changes', { taskId: y.id, checkpointId: start })
    expect(preview.files.map(({ path }) => path)).toEqual(way === 'lands' ? ['last'] : ['last', 'later'])
    await rewind(start)
    if (isLater) await x.land({ strategy: 'merge' })
    expect((await y.land()).landed).toBe(way !== 'lands')
    expect([onMain(), `${git('show', 'main:a')}\n`]).toEqual([
      way === 'lands' ? ['a', 'later', 'x', 'y'] : ['a', 'x', 'y'],
      lines(40, { 1: 'x', 30: 'y' }),
    ])
  },
)

test('what a rebase brought is no unseen change, and lines that main has changed are not rewound', async ({
  engine,
  world,
}) => {
  const { task, rewind, repository } = await projectIn(engine, world)
  const own = await task({ a: lines(40, { 1: 'own' }), b: 'first' })
  const start = await own.checkpoint()
  world.commit(own.path, { a: lines(40), b: 'second' })
  await engine.call('review.markSeen', {
    taskId: own.id,
    to: (await engine.call('review.changes', { taskId: own.id })).to,
  })
  world.commit(repository, { a: lines(40, { 1: 'main' }), newer: 'n' })
  own.git('merge', '--no-commit', 'main')
  await expect(rewind(start)).rejects.toThrow('middle of a merge')
  own.git('merge', '--abort')
  own.git('rebase', 'main')
  expect(await own.changed('unseen')).toEqual([])

  expect((await rewind(start)).note).toBe('Left alone, since main has changed the same lines: a.')
  expect([own.read('a'), own.read('b'), own.read('newer')]).toEqual([lines(40, { 1: 'main' }), 'first', 'n'])
})

test('a rewind in the project’s own folder takes back its commits’ changes, but not a landing', async ({
  engine,
  world,
}) => {
  const { task, rewind, git } = await projectIn(engine, world)
  const inPlace = await task({}, { inPlace: true })
  const start = await inPlace.checkpoint()
  await (await task({ landed: 'l' })).land()
  world.commit(inPlace.path, { own: 'o' })
  git('reset')
  await rewind(start)
  expect(git('status', '--short')).toBe(' D own')
})

test('an undo keeps later edits, or refuses and changes nothing', async ({ engine, world }) => {
  const { task, undo } = await projectIn(engine, world)
  const own = await task({ a: lines(40, { 2: 'first', 39: 'last' }) })
  const discarded = await own.discard('a', 1)
  appendFileSync(`${own.path}/a`, 'appended\n')
  const undone = await undo(discarded)
  expect(own.read('a')).toBe(`${lines(40, { 2: 'first', 39: 'last' })}appended\n`)

  own.write({ a: lines(40, { 39: 'otherwise' }) })
  const before = filesIn(own.path)
  await expect(undo(undone)).rejects.toMatchObject({
    kind: 'conflict',
    message: expect.stringMatching(/^a has changed since/),
  })
  expect(filesIn(own.path)).toEqual(before)
  await engine.call('checkpoints.restore', { id: discarded.undo, asRewind: true })
  expect(own.read('a')).toBe(lines(40, { 2: 'first', 39: 'last' }))
})

test('modes and line ends, which git does not keep, survive a rewind, a discard and their undos', async ({
  engine,
  world,
}) => {
  const { task, rewind, undo } = await projectIn(engine, world, {
    a: lines(40),
    key: 'old',
    '.gitattributes': '* text=auto\n',
  })
  const own = await task()
  const start = await own.checkpoint()
  const crlf = (text: string) => text.replaceAll('\n', '\r\n')
  own.write({ a: crlf(lines(40, { 2: 'first', 30: 'second' })), key: 'new', 'private/mixed': 'a\r\nb\n' })
  mkdirSync(`${own.path}/empty`)
  for (const [name, mode] of [
    ['key', 0o600],
    ['private/mixed', 0o640],
    ['private', 0o700],
  ] as const)
    chmodSync(`${own.path}/${name}`, mode)
  const before = filesIn(own.path)

  const rewound = await rewind(start)
  expect([filesIn(own.path).key?.slice(0, 6), existsSync(`${own.path}/private`)]).toEqual([
    isWindows ? '100666' : '100600',
    false,
  ])
  await undo(rewound)
  expect(filesIn(own.path)).toEqual(before)
  const discarded = [await own.discard('a', 1), await own.discard('private/mixed')]
  expect(own.read('a')).toBe(crlf(lines(40, { 2: 'first' })))
  for (const one of discarded) await undo(one)
  expect(filesIn(own.path)).toEqual(before)
})

test('a rewind keeps what a colleague has added to the task’s own branch', async ({ engine, world }) => {
  const { task, rewind, repository, git } = await projectIn(engine, world)
  const own = await task()
  const start = await own.checkpoint()
  git('switch', '--quiet', '--detach')
  own.git('merge', '--ff-only', world.commit(repository, { theirs: 't' }))
  world.commit(own.path, { mine: 'm' })
  await rewind(start)
  expect(own.git('status', '--short')).toBe(' D mine')
})
