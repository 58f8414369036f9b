import * as fs from 'node:fs'
import { execFileSync } from 'node:child_process'
import { expect } from 'vitest'
import type { Params } from '@shared/contract'
import { repositoryWithSubmodules } from '../support/checkouts'
import { mountSmallDisk, unmount } from '../support/disk'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { socketClient } from '../support/peers'
import { lines, projectIn } from '../support/projects'
import { until } from '../support/until'

const refusal = (call: Promise<unknown>) =>
  call.then(
    () => 'accepted',
    (error) => `${error.kind}: ${error.message}`,
  )

function filesOf(engine: TestEngine, taskId: string) {
  const read = (path: string) => engine.call('files.read', { taskId, path })
  const write = (path: string, text: string, version?: string) =>
    engine.call('files.write', { taskId, path, text, version })
  return {
    read,
    write,
    save: async (path: string, text: string) => write(path, text, (await read(path)).version),
    search: async (query: string, more: Partial<Params<'files.search'>> = {}) =>
      (await engine.call('files.search', { taskId, query, ...more })).matches.map(
        ({ path, line, text }) => `${path}:${line}:${text}`,
      ),
  }
}

test('a save keeps encoding and line ends, and never replaces what it has not read', async ({
  engine,
  world,
}) => {
  const task = await (await projectIn(engine, world)).task()
  const { read, write, save } = filesOf(engine, task.id)
  const forms = {
    marked: (text: string) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
    wide: (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le'),
    old: (text: string) => Buffer.from(text, 'latin1'),
  }
  for (const [name, bytesOf] of Object.entries(forms)) {
    world.write(`${task.path}/${name}`, bytesOf('café\n'))
    expect((await read(name)).text.trimEnd()).toBe('café')
    const { version } = await save(name, 'café\nthé\n')
    expect(fs.readFileSync(`${task.path}/${name}`)).toEqual(bytesOf('café\nthé\n'))
    expect((await read(name)).version).toBe(version)
  }
  expect(await refusal(save('old', 'a\n→'))).toMatch(
    /^invalid: old is in Windows-1252, which has no “→” \(line 2\)/,
  )

  const { version } = await read('a')
  const both = await Promise.all([
    refusal(write('a', 'first', version)),
    refusal(write('a', 'second', version)),
  ])
  expect(both).toEqual(['accepted', 'conflict: a has changed since it was read, so it was not saved.'])
  expect(await refusal(write('a', 'blind'))).toMatch(/^conflict: a is there already/)
  expect(task.read('a')).toBe('first')
  fs.rmSync(`${task.path}/a`)
  expect(await refusal(write('a', 'back', version))).toMatch(/^conflict: a has been deleted/)
  await write('new/deep/b', 'made')
  expect(task.read('new/deep/b')).toBe('made')
  expect(fs.readdirSync(task.path).sort()).toEqual(['.git', 'marked', 'new', 'old', 'wide'])

  task.write({ binary: 'a\0b', huge: 'x'.repeat(5 * 2 ** 20) })
  expect(
    await Promise.all(
      ['binary', 'huge', 'new', 'none', '../api/a', '.git', 'new/../.GIT/x'].map((path) =>
        refusal(read(path)),
      ),
    ),
  ).toEqual([
    'unsupported: binary is a binary file, not text.',
    'too_large: huge is too large: it has 5 MB, and the limit is 4 MB.',
    'invalid: new is a folder.',
    'not_found: There is no none in this task.',
    'invalid: ../api/a is outside the task.',
    'invalid: .git is one of git’s own files, which Muster leaves alone.',
    'invalid: new/../.GIT/x is one of git’s own files, which Muster leaves alone.',
  ])
})

test(
  'links are followed only within the task, and a mode stays',
  { tags: ['posix'] },
  async ({ engine, world }) => {
    const { task: make, repository } = await projectIn(engine, world, { a: 'inside\n' })
    const task = await make({}, { inPlace: true })
    const { read, write, save, search } = filesOf(engine, task.id)
    const secret = world.write('outside/secret.png', 'inside too\n')
    const links = {
      own: 'a',
      out: secret,
      door: world.path('outside'),
      dangling: world.path('outside/new'),
      gits: '.git',
      loop: 'loop',
    }
    for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, `${repository}/${name}`)
    execFileSync('mkfifo', [`${repository}/pipe`])
    fs.chmodSync(`${repository}/a`, 0o751)

    await save('own', 'inside, saved\n')
    expect([
      task.read('a'),
      fs.statSync(`${repository}/a`).mode & 0o777,
      fs.readlinkSync(`${repository}/own`),
    ]).toEqual(['inside, saved\n', 0o751, 'a'])
    for (const path of [
      'out',
      'door/secret.png',
      'door/new',
      'dangling',
      'gits/config',
      'gits/hooks/pre-commit',
      'pipe',
      secret,
    ])
      for (const call of [() => read(path), () => write(path, 'x')])
        expect(await refusal(call())).toMatch(/^invalid: /)
    expect(await refusal(read('loop'))).toBe('failed: Could not open loop: its links form a loop.')
    expect(await refusal(engine.call('files.image', { taskId: task.id, path: 'door/secret.png' }))).toMatch(
      /leads out of the task/,
    )
    expect(
      (await engine.call('files.folders', { taskId: task.id, paths: ['door', '.git'] })).folders,
    ).toMatchObject([{ entries: [] }, { entries: [] }])
    expect((await engine.call('files.locate', { taskId: task.id, names: ['out', secret] })).paths).toEqual([
      null,
      null,
    ])
    expect(await search('inside')).toEqual(['a:1:inside, saved'])
    expect(fs.readdirSync(world.path('outside'))).toEqual(['secret.png'])
  },
)

test('listing, marks, search and names all see the task as it is now', async ({ engine, world }) => {
  const { task: make } = await projectIn(engine, world, {
    '.gitignore': '*.log\n',
    'src/a.ts': 'one\nNeedle(1)\n',
    'src/b.ts': '',
    'lib/b.ts': '',
    gone: 'needle\n',
  })
  const task = await make({ 'forced.log': 'needles\n' })
  const taskId = task.id
  task.git('add', '--force', 'forced.log')
  task.git('commit', '-m', 'Keep a log')
  fs.rmSync(`${task.path}/gone`)
  fs.utimesSync(`${task.path}/src/a.ts`, 1, 1)
  task.write({
    'new é': `${'x'.repeat(5000)} needle\n`,
    'run.log': 'needle\n',
    'src/b.ts': '-v\r\n',
    binary: 'needle\0',
    many: lines(30_000),
  })
  const { search } = filesOf(engine, taskId)

  const { paths = [], version } = await engine.call('files.list', { taskId })
  expect(paths.sort()).toEqual([
    '.gitignore',
    'binary',
    'forced.log',
    'lib/b.ts',
    'many',
    'new é',
    'src/a.ts',
    'src/b.ts',
  ])
  expect(await engine.call('files.list', { taskId, known: version })).toEqual({ version, isCut: false })
  const { marks } = await engine.call('files.marks', { taskId })
  expect(marks.map(({ path, mark }) => `${mark} ${path}`).sort()).toEqual([
    'added binary',
    'added forced.log',
    'added many',
    'added new é',
    'deleted gone',
    'ignored run.log',
    'modified src/b.ts',
  ])

  expect(await search('needle')).toEqual([
    `new é:1:…${'x'.repeat(59)} needle`,
    'src/a.ts:2:Needle(1)',
    'forced.log:1:needles',
  ])
  expect(await search('Needle(', { matchCase: true })).toEqual(['src/a.ts:2:Needle(1)'])
  expect(await search('^ne+dle', { regex: true, wholeWord: true })).toEqual(['src/a.ts:2:Needle(1)'])
  expect(await search('-v')).toEqual(['src/b.ts:1:-v'])
  expect(await refusal(search('a[', { regex: true }))).toMatch(
    /^invalid: That is not a regular expression: \w/,
  )
  const flood = await engine.call('files.search', { taskId, query: 'line' })
  expect([flood.matches.length, flood.matches.at(-1), flood.isCut]).toEqual([
    2000,
    { path: 'many', line: 2000, text: 'line 1999' },
    true,
  ])

  const names = ['a.ts', 'b.ts', 'b/src/b.ts', `${task.path}/run.log`, 'src', 'gone']
  expect((await engine.call('files.locate', { taskId, names })).paths).toEqual([
    'src/a.ts',
    null,
    'src/b.ts',
    'run.log',
    null,
    null,
  ])

  let changes = 0
  engine.client.on('files.changed', () => changes++)
  await engine.call('files.watch', { name: 'own', taskId, paths: ['run.log'] })
  task.write({ 'run.log': 'more\n' })
  await until(() => changes === 1)
})

test(
  'a folder that is no repository is listed, searched and saved',
  { tags: ['slow'] },
  async ({ engine, world }) => {
    for (const name of ['plain/notes/a.txt', 'plain/node_modules/b.js']) world.write(name, 'Größe\n')
    const { id: taskId } = await engine.task(world.path('plain'))
    const { save, search } = filesOf(engine, taskId)
    await save('notes/a.txt', 'Größe 2\n')
    expect(await search('größe')).toEqual(['notes/a.txt:1:Größe 2'])
    expect((await engine.call('files.list', { taskId })).paths).toEqual(['notes/a.txt'])
    expect(fs.readdirSync(world.path('plain/notes'))).toEqual(['a.txt'])
  },
)

test(
  'a draft outlasts a kill and an archive, and only a deletion that names it loses it',
  { tags: ['slow'] },
  async ({ world }) => {
    let engine = await TestEngine.start(world)
    const { id } = await (await projectIn(engine, world)).task()
    const file = { taskId: id, path: 'a' }
    const { confirmations } = await engine.call('tasks.inspect', { id })
    const draft = { revision: '1', text: 'mine', version: 'v', original: 'was' }
    await engine.call('drafts.set', { ...file, draft, replaces: [] })
    await engine.call('drafts.set', {
      ...file,
      draft: { revision: '2', text: 'more', version: 'v' },
      replaces: ['1'],
    })
    expect(await refusal(engine.call('drafts.set', { ...file, replaces: ['1'] }))).toMatch(
      /^conflict: Another window/,
    )
    await engine.kill()

    engine = await TestEngine.start(world)
    expect((await engine.call('tasks.archive', { id })).task.unsaved).toEqual(['a'])
    expect(await refusal(filesOf(engine, id).write('b', 'late'))).toMatch(/^conflict: .* is archived/)
    await engine.call('tasks.restore', { id })
    expect(await engine.call('drafts.get', file)).toEqual({
      draft: { ...draft, revision: '2', text: 'more' },
    })

    expect(await refusal(engine.call('tasks.delete', { id }))).toMatch(/would lose unsaved edits to a/)
    expect(await refusal(engine.call('tasks.delete', { id, confirm: confirmations.delete }))).toMatch(
      /has changed since it was listed/,
    )
    await engine.call('tasks.delete', { id, force: true })
    expect(fs.existsSync(world.path('data/tasks', id))).toBe(false)
    await engine.stop()
  },
)

test('a save takes its turn with a rewind and an archive', { tags: ['slow'] }, async ({ engine, world }) => {
  const { task: make, rewind } = await projectIn(engine, world, { a: 'first' })
  const task = await make()
  const { read, write } = filesOf(engine, task.id)
  const checkpoint = await task.checkpoint()
  task.write({ a: 'second' })
  const { version } = await read('a')
  const [{ undo }, outcome] = await Promise.all([rewind(checkpoint), refusal(write('a', 'mine', version))])
  expect(task.read('a')).toBe('first')
  await rewind(undo)
  expect([outcome.split(':')[0], task.read('a')]).toBeOneOf([
    ['accepted', 'mine'],
    ['conflict', 'second'],
  ])

  const [saved] = await Promise.all([
    write('b', 'just in time'),
    engine.call('tasks.archive', { id: task.id }),
  ])
  await engine.call('tasks.restore', { id: task.id })
  expect(await read('b')).toMatchObject({ text: 'just in time', ...saved })
})

test(
  'on a full disk a save changes nothing and leaves nothing',
  { tags: ['linux', 'slow'] },
  async ({ engine, world, skip }) => {
    const disk = world.path('home/api')
    fs.mkdirSync(disk)
    if (!mountSmallDisk(disk)) skip('Only root can mount a small disk.')
    try {
      const task = await (await projectIn(engine, world, { a: 'old' })).task({}, { inPlace: true })
      const { save } = filesOf(engine, task.id)
      const { bavail, bsize } = fs.statfsSync(disk)
      world.write(`${disk}/.git/ballast`, Buffer.alloc(bavail * bsize - 500_000))
      const before = fs.readdirSync(disk, { recursive: true })
      expect(await refusal(save('a', 'x'.repeat(2_000_000)))).toBe(
        'failed: Could not save a: the disk is full.',
      )
      expect([task.read('a'), fs.readdirSync(disk, { recursive: true })]).toEqual(['old', before])
      fs.rmSync(`${disk}/.git/ballast`)
      await save('a', 'new')
      expect(task.read('a')).toBe('new')
    } finally {
      unmount(disk)
    }
  },
)

test(
  'a browser may edit a task’s files, and an agent may not',
  { tags: ['slow'] },
  async ({ engine, world }) => {
    const { id: taskId } = await (await projectIn(engine, world)).task()
    const sessionId = await engine.session({
      taskId,
      provider: 'custom',
      command: ['node', '-e', 'setInterval(() => {}, 1000)'],
    })
    world.settings({ delegation: true })
    const [agent, browser] = [socketClient(world), socketClient(world)]
    await agent.call('initialize', { role: 'agent', sessionId })
    await browser.call('initialize', { role: 'web' })
    const params = { taskId, path: 'b', text: 'b', query: 'b' }
    for (const method of ['files.write', 'files.read', 'files.search', 'drafts.get'] as const) {
      expect(await refusal(agent.call(method, params))).toBe(`untrusted: An agent may not call ${method}.`)
      expect(await refusal(browser.call(method, params))).toBe('accepted')
    }
  },
)

test(
  'a submodule’s files are the task’s too, and what only this clone ignores is not searched',
  { tags: ['slow'] },
  async ({ engine, world }) => {
    const repository = repositoryWithSubmodules(world)
    const { id: taskId, path } = await engine.task(repository)
    const { save, search } = filesOf(engine, taskId)
    const { paths = [] } = await engine.call('files.list', { taskId })
    const inner = 'vendor/lib/inner/inner.txt'
    expect(paths.filter((one) => one.endsWith('.txt') || one.endsWith('inner'))).toEqual([
      'a.txt',
      'vendor/lib/lib.txt',
      inner,
    ])
    world.write(`${repository}/.git/info/exclude`, 'private\n')
    world.write(`${path}/private`, 'needle\n')
    await save(inner, 'needle\n')
    expect(await search('needle')).toEqual([`${inner}:1:needle`])
    expect(await search('gitdir')).toEqual([])
  },
)
