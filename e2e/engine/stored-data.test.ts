import {
  chmodSync,
  copyFileSync,
  readFileSync,
  readdirSync,
  readlinkSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { describe, expect } from 'vitest'
import { MIGRATIONS } from '../../src/main/store/migrations'
import { LogFile } from '../../src/main/api/engine/log-file'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import type { ModelServer } from '../support/model-server'
import { webClient } from '../support/peers'
import { IMAGE, fixtureFormats, isBetween, unpackFixture } from '../support/stored/fixture'
import type { Facts } from '../support/stored/fixture'
import { makeFixture } from '../support/stored/make'
import { until } from '../support/until'
import { ROOT } from '../support/world'
import type { World } from '../support/world'

// Run under xvfb-run with MUSTER_WRITE_FIXTURE=1 when a migration is added. The earlier files stay as they are.
test('the present format has a fixture', { timeout: 300_000 }, async ({ world, model }) => {
  if (process.env.MUSTER_WRITE_FIXTURE) await makeFixture(world, model)
  expect(fixtureFormats()).toContain(MIGRATIONS.length)
})

/** Overwrites the first page of a table, which makes all of its rows unreadable. */
function wreckTable(path: string, table: string): void {
  const database = new DatabaseSync(path)
  const page = Number(
    database.prepare('SELECT rootpage FROM sqlite_schema WHERE name = ?').get(table)?.rootpage,
  )
  const size = Number(database.prepare('PRAGMA page_size').get()?.page_size)
  database.close()
  writeFileSync(path, readFileSync(path).fill('x', (page - 1) * size, page * size))
}

function garbleTask(path: string, id: string): void {
  const database = new DatabaseSync(path)
  database.prepare('UPDATE tasks SET data = substr(data, 1, 40) WHERE id = ?').run(id)
  database.close()
}

function testFormat(format: number): void {
  async function open(world: World, model: ModelServer, damage?: (facts: Facts) => void) {
    const facts = unpackFixture(world, model, format)
    damage?.(facts)
    const engine = await TestEngine.start(world)
    const tasks = async () => (await engine.call('tasks.list', {})).tasks
    const task = async (title: string) => {
      const found = (await tasks()).find(({ id }) => id === facts.tasks[title])
      if (!found) throw new Error(`The task "${title}" is gone.`)
      return found
    }
    const session = async (id: string) => (await engine.call('sessions.get', { id })).session
    return { facts, engine, tasks, task, session, api: world.path('home/api') }
  }

  test('keeps its settings, notice, trust, answers, devices, requests and window state', async ({
    world,
    model,
  }) => {
    const { facts, engine, tasks } = await open(world, model)
    const titles = Object.keys(facts.tasks).filter((title) => !title.startsWith('Left'))
    expect((await tasks()).map(({ title }) => title)).toEqual(titles)
    expect((await engine.call('initialize', {})).engineId).toBe(facts.engineId)
    expect(await engine.call('settings.get', {})).toMatchObject({
      settings: { fontSize: 15, profiles: [{ name: 'Careful' }] },
      problems: [],
    })
    expect((await engine.call('notices.list', {})).notices).toMatchObject([
      { text: expect.stringContaining(`${world.data}/settings`) },
    ])
    for (const id of [facts.projects.api, facts.projects.site])
      expect((await engine.call('projects.config', { id })).isTrusted).toBe(true)
    const { answers } = await engine.call('requests.log', {})
    expect(answers.map(({ command, effect, taskTitle }) => [command, effect, taskTitle])).toEqual([
      ['make deny', 'deny', 'Asking'],
      ['make allow', 'allow', 'Asking'],
    ])
    for (const [key, value] of Object.entries(facts.clientState))
      expect(await engine.call('client.load', { key })).toEqual({ value })

    const repeat = { projectId: facts.projects.api, title: 'Asked once', requestId: 'remembered' }
    expect((await engine.call('tasks.create', repeat)).task.id).toBe(facts.tasks['Asked once'])

    const origin = await until(async () => (await engine.call('web.status', {})).origins.at(-1))
    expect((await engine.call('web.status', {})).devices).toMatchObject([{ name: 'Phone' }])
    expect((await fetch(origin, { headers: { cookie: facts.cookie } })).status).toBe(200)
    const phone = await webClient(origin, facts.token)
    expect((await phone.call('tasks.list', {})).tasks).toHaveLength(titles.length)
    await engine.stop()
  })

  test('gives each task its true stage', async ({ world, model }) => {
    const { engine, tasks } = await open(world, model)
    const stages = async () =>
      Object.fromEntries((await tasks()).map(({ title, stage, need }) => [title, need ?? stage]))
    await expect.poll(stages).toMatchObject({
      'Fix login': 'review',
      'Landed work': 'landed',
      'Failed landing': 'failed-landing',
      'Race (zot, first)': 'review',
      'Failed set-up': 'failed-setup',
      'Failed turn': 'failed-turn',
      Asking: 'cut-off',
      'Cut off': 'cut-off',
      'Limit due': 'idle',
    })
    await engine.stop()
  })

  test.runIf(format >= 3)(
    'keeps its timelines, and a start that waits for its set-up',
    async ({ world, model }) => {
      const { engine, task } = await open(world, model)
      const { events } = await engine.call('tasks.timeline', { id: (await task('Landed work')).id })
      expect(events.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['created', 'landing']))
      world.write('home/online', '')
      await engine.call('tasks.continue', { id: (await task('Held start')).id })
      await until(() => model.turns.some(({ prompt }) => prompt?.includes('Begin at last')))
      await engine.stop()
    },
  )

  test.runIf(format >= 5)('keeps a schedule, which can be run', async ({ world, model }) => {
    const { engine } = await open(world, model)
    const [schedule] = (await engine.call('schedules.list', {})).schedules
    expect(schedule).toMatchObject({ cron: '30 2 * * *', timeZone: 'Europe/Berlin', pause: { by: 'user' } })
    await engine.call('schedules.run', { id: schedule?.id ?? '' })
    await until(() => model.turns.some(({ prompt }) => prompt?.includes('Look around')))
    await engine.stop()
  })

  test('restores its archive, and the tasks of a removed project', async ({ world, model }) => {
    const { facts, engine, task } = await open(world, model)
    const { path } = (await engine.call('tasks.restore', { id: (await task('Old work')).id })).task
    expect(world.git(path, '-c', 'core.quotePath=false', 'status', '-s', '-uall', '--ignored')).toBe(
      [' D README.md', 'AM staged.txt', '?? link', '?? tools/naïve.sh', '!! .env'].join('\n'),
    )
    expect([
      world.git(path, 'log', '-1', '--format=%s'),
      world.git(path, 'show', ':staged.txt'),
      world.read(`${path}/staged.txt`),
      world.read(`${path}/.env`),
      readlinkSync(`${path}/link`),
      statSync(`${path}/tools/naïve.sh`).mode & 0o100,
    ]).toEqual([
      'Begin the old work',
      'staged',
      'staged, then edited\r\n',
      'KEY=ignored\n',
      'staged.txt',
      0o100,
    ])

    const { project } = await engine.call('projects.add', { path: world.path('home/retired') })
    expect(project.id).toBe(facts.projects.retired)
    expect((await engine.call('projects.config', { id: project.id })).isTrusted).toBe(false)
    await engine.call('tasks.restore', { id: (await task('Left archived')).id })
    for (const title of ['Left behind', 'Left archived'])
      expect(world.read(`${(await task(title)).path}/work.txt`)).toBe(title)
    await engine.stop()
  })

  test('keeps its marks and checkpoints, and can undo and rewind', async ({ world, model }) => {
    const { facts, engine, task } = await open(world, model)
    const { id: taskId, path, pinned } = await task('Fix login')
    const files = () =>
      ['login.txt', 'notes.txt', 'unseen.txt', '.env'].map((name) => world.read(`${path}/${name}`))
    const changes = async (scope?: 'unseen') =>
      (await engine.call('review.changes', { taskId, scope })).files.map((file) => [file.path, file.viewed])
    expect(pinned).toBe(true)
    expect(await changes()).toEqual([
      ['login.txt', true],
      ['unseen.txt', false],
    ])
    expect(await changes('unseen')).toEqual([['unseen.txt', false]])
    const { checkpoints } = await engine.call('checkpoints.list', { taskId })
    expect(checkpoints.map(({ id }) => id)).toEqual(facts.checkpoints.map(({ id }) => id))
    expect(new Set(checkpoints.map(({ kind }) => kind))).toEqual(
      new Set(['before-turn', 'after-turn', 'manual', 'rewind', 'discard']),
    )

    await engine.call('checkpoints.restore', facts.undoOfDiscard)
    expect(files()).toEqual(['second\n', 'discarded\n', 'unseen\n', 'KEY=live\n'])
    await engine.call('checkpoints.restore', { id: facts.firstDraft })
    expect(files()).toEqual(['first\n', '', '', 'KEY=live\n'])
    await engine.stop()
  })

  test('keeps its chats and screens, and resumes only what was at rest', async ({ world, model }) => {
    const { facts, engine, session } = await open(world, model)
    const { chat, shell, command, cutOff, failed, notSent } = facts.sessions
    const items = await engine.items(chat)
    expect(items.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['user', 'assistant', 'tool']))
    const itemId = items.find(({ images }) => images).id
    expect(await engine.call('chat.image', { id: chat, itemId, index: 0 })).toEqual({
      mimeType: IMAGE.mimeType,
      base64: IMAGE.data,
    })
    expect([await engine.screen(command), (await session(command)).exit?.code]).toEqual(['last words', 3])
    expect(await engine.screen(shell)).toContain('kept2')
    expect(JSON.stringify(await engine.items(failed))).toContain('Scripted error 500')

    const restored = (await engine.call('sessions.restore', {})).sessions.map(({ id }) => id)
    expect(restored).toEqual(expect.arrayContaining([chat, shell, notSent]))
    for (const id of [command, cutOff]) expect(restored).not.toContain(id)
    await engine.call('sessions.prompt', { id: chat, text: 'Go on' })
    const turn = await until(() => model.turns.find(({ prompt }) => prompt === 'Go on'))
    expect(JSON.stringify(turn.body)).toContain('Mind the otter')

    const [message] = await engine.items(notSent)
    expect(message).toMatchObject({ text: 'Mind the walrus', status: 'not-sent' })
    world.write('home/online', '')
    await engine.call('chat.retry', { id: notSent, itemId: message.id })
    await until(() => model.turns.some(({ prompt }) => prompt?.includes('Mind the walrus')))
    await engine.stop()
  })

  test('sends its queued prompts when continued, and continues after a limit that has reset', async ({
    world,
    model,
  }) => {
    const { facts, engine, session } = await open(world, model)
    const { cutOff, limitDue, limitAhead } = facts.sessions
    await engine.reaches(limitDue, { state: 'idle', outcome: 'done', limit: undefined })
    expect(model.turns.map(({ prompt }) => prompt)).toEqual(['The usage limit has reset. Please continue.'])
    expect((await session(limitAhead)).limit?.continues).toBe(true)

    const [queued, paused] = (await session(cutOff)).queue ?? []
    const texts = [queued, paused].map((one) =>
      engine.call('prompts.get', { sessionId: cutOff, id: one?.id ?? '' }),
    )
    expect(await Promise.all(texts)).toEqual([{ text: 'Queued\nwith a picture' }, { text: 'Paused by hand' }])
    expect(paused?.status).toBe('paused')
    await engine.call('sessions.continue', { id: cutOff })
    await expect
      .poll(() => model.turns.slice(1).map(({ prompt }) => prompt))
      .toEqual([expect.stringContaining('You were cut off'), 'Queued\nwith a picture', 'Paused by hand'])
    const image = await engine.call('chat.image', { id: cutOff, itemId: queued?.id ?? '', index: 0 })
    expect(image.base64).toBe(IMAGE.data)
    await engine.stop()
  })

  test(
    'is salvaged when its database is damaged, and loses only what was hit',
    { tags: ['slow'] },
    async ({ world, model }) => {
      const path = join(world.data, 'muster.db')
      let damaged = Buffer.alloc(0)
      const { facts, engine, tasks, task, session } = await open(world, model, ({ tasks: ids }) => {
        garbleTask(path, ids['Failed turn'] ?? '')
        wreckTable(path, 'change_log')
        damaged = readFileSync(path)
      })
      const { notices } = await engine.call('notices.list', {})
      const [, aside = ''] = /database was damaged.* kept as (\S+)\./.exec(notices.at(-1)?.text ?? '') ?? []
      expect([notices.length, readFileSync(aside).equals(damaged)]).toEqual([2, true])
      expect((await tasks()).map(({ title }) => title)).toEqual(
        Object.keys(facts.tasks).filter((title) => !/^Left|^Failed turn/.test(title)),
      )

      const { chat, command, cutOff, limitAhead } = facts.sessions
      expect((await engine.items(chat)).map(({ text }) => text)).toContain('Noted')
      expect(await engine.screen(command)).toBe('last words')
      const id = (await session(cutOff)).queue?.at(-1)?.id ?? ''
      expect(await engine.call('prompts.get', { sessionId: cutOff, id })).toEqual({ text: 'Paused by hand' })
      expect((await session(limitAhead)).limit?.continues).toBe(true)
      expect((await engine.call('projects.config', { id: facts.projects.api })).isTrusted).toBe(true)
      expect((await engine.call('web.status', {})).devices).toHaveLength(1)
      expect((await engine.call('requests.log', {})).answers).toHaveLength(2)
      expect((await engine.call('client.load', { key: 'chat.drafts' })).value).toContain('Half a reply')
      await engine.call('checkpoints.restore', { id: facts.firstDraft })
      expect(world.read(`${(await task('Fix login')).path}/login.txt`)).toBe('first\n')
      const restored = (await engine.call('tasks.restore', { id: (await task('Old work')).id })).task
      expect(world.read(`${restored.path}/.env`)).toBe('KEY=ignored\n')
      await engine.call('projects.add', { path: world.path('home/retired') })
      await task('Left behind')
      await engine.stop()

      const next = await TestEngine.start(world)
      expect((await next.call('notices.list', {})).notices).toEqual(notices)
      await next.stop()
    },
  )

  test('carries on with its set-up, landings and race', async ({ world, model }) => {
    const { facts, engine, task, api } = await open(world, model)
    const [landed, failed, slow, unready] = await Promise.all([
      task('Landed work'),
      task('Failed landing'),
      task('Slow landing'),
      task('Failed set-up'),
    ])
    expect(landed.landing).toMatchObject({ state: 'landed', commit: world.git(api, 'rev-parse', 'main') })
    const { checkpoints } = await engine.call('checkpoints.list', { taskId: landed.id })
    expect(checkpoints.map(({ kind }) => kind)).toContain('landing')
    expect(failed.landing).toMatchObject({
      state: 'failed',
      failure: 'check',
      output: expect.stringContaining('checked'),
    })
    expect(unready.setup?.state).toBe('failed')

    world.write('home/online', '')
    await engine.call('tasks.setup', { id: unready.id })
    await until(() => engine.latest(unready)?.setup?.state === 'done')

    // Whether a landing that was cut off goes on by itself depends on the format.
    const landingOf = async () => (await task(slow.title)).landing?.state ?? 'failed'
    await expect.poll(landingOf).toMatch(/landed|failed/)
    if ((await landingOf()) === 'failed') await engine.call('tasks.land', { id: slow.id })
    expect(world.git(api, 'log', '--format=%s')).toBe('Slow landing\nLanded work\nChange')

    const { entrants } = await engine.call('races.compare', { id: facts.raceId })
    expect(entrants).toMatchObject(
      ['first', 'second'].map((name) => ({
        task: { checked: { state: 'passed' } },
        session: { model: name },
      })),
    )
    const [lost, kept] = entrants.map((entrant) => entrant.task.id)
    expect(await engine.call('races.keep', { taskId: kept ?? '' })).toEqual({
      archived: [lost],
      problems: [],
    })
    await engine.stop()
  })
}

for (const format of fixtureFormats())
  describe(`a data folder of format ${format}`, { tags: isBetween(format) ? ['slow'] : [] }, () =>
    testFormat(format),
  )

test('a format 2 database whose repository is gone still opens whole', async ({ world }) => {
  copyFileSync(join(ROOT, 'e2e/fixtures/format-2.db'), join(world.data, 'muster.db'))
  chmodSync(join(world.data, 'muster.db'), 0o600)
  const engine = await TestEngine.start(world)
  const { tasks } = await engine.call('tasks.list', {})
  const [terminal, chat] = (await engine.call('sessions.list', {})).sessions as any[]
  expect(tasks).toMatchObject([
    { title: 'Fix login', branch: 'muster/fix-login' },
    { title: 'Old work', archived: true },
  ])
  expect(await engine.screen(terminal.id)).toBe('last words')
  expect((await engine.items(chat.id)).map(({ kind, text, output }) => `${kind} ${text ?? output}`)).toEqual(
    expect.arrayContaining(['user [[say Noted]]', 'assistant Noted', expect.stringMatching(/^tool/)]),
  )
  expect(await engine.call('prompts.get', { sessionId: chat.id, id: chat.queue[0].id })).toEqual({
    text: 'Then this',
  })
  expect((await engine.call('checkpoints.list', { taskId: chat.taskId })).checkpoints.length).toBeGreaterThan(
    3,
  )
  expect(await engine.call('client.load', { key: 'draft' })).toEqual({ value: 'Half a thought' })
  expect(await engine.call('notices.list', {})).toEqual({ notices: [] })
  await engine.stop()
})

test('a damaged database and settings file are set aside, and the user is told until they have seen it', async ({
  world,
}) => {
  const damaged = { 'muster.db': 'my notes '.repeat(100), 'settings.json': `{"theme"${'\0'.repeat(50)}` }
  for (const [name, text] of Object.entries(damaged)) world.write(`data/${name}`, text)
  await (await TestEngine.start(world)).stop()
  const engine = await TestEngine.start(world)
  const { notices } = await engine.call('notices.list', {})
  expect(notices.map(({ text }) => world.read(/kept as (\S+)\./.exec(text)?.[1] ?? '')).sort()).toEqual(
    Object.values(damaged),
  )
  for (const { id } of notices) await engine.call('notices.dismiss', { id })
  expect((await engine.call('notices.list', {})).notices).toEqual([])

  // A slip of the hand stays where the user can mend it, until they give up on it.
  await expect(engine.call('settings.setAside', {})).rejects.toThrow('Nothing is wrong')
  world.write('data/settings.json', '{"theme": ')
  expect(world.read((await engine.call('settings.setAside', {})).path)).toBe('{"theme": ')
  expect((await engine.call('settings.get', {})).problems).toEqual([])
  await engine.stop()
})

test('the log rotates, and neither it nor the diagnostics hold a prompt or a secret', async ({ world }) => {
  const log = new LogFile(world.data)
  log.env = { SOME_TOKEN: 'dummy-secret' }
  for (let count = 0; count < 590; count++) log.write('x '.repeat(2500))
  log.write(
    'Unexpected token in "mind the walrus" at https://me:hunter2@example.com on muster/walrus with dummy-secret (/app/cli.js:1:2)',
  )
  const folder = join(world.data, 'logs')
  expect(readdirSync(folder).map((name) => statSync(join(folder, name)).size < 1_100_000)).toEqual([
    true,
    true,
  ])
  expect(readFileSync(join(folder, 'muster.log'), 'utf8')).toMatch(
    /in "…" at … on … with \[hidden\] \(cli.js:1:2\)\n$/,
  )

  world.settings({
    fontSize: 20,
    profiles: [{ name: 'Mine', provider: 'claude', env: { KEY: 'dummy-secret' } }],
  })
  const engine = await TestEngine.start(world)
  const task = await engine.task(world.repository(), { title: 'Mind the walrus' })
  await engine.reaches(await engine.run('true', { taskId: task.id, prompt: 'Mind the walrus' }), {
    state: 'exited',
  })
  const { text } = await engine.call('system.diagnostics', {})
  expect(text).toMatch(/Sessions: 1 custom terminal exited[^]*fontSize=20, profiles\n[^]*Unexpected token/)
  expect(text).not.toMatch(/walrus|dummy-secret|hunter2/)
  await engine.stop()
})
