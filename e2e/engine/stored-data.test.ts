import { chmodSync, copyFileSync, readFileSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect } from 'vitest'
import { MIGRATIONS } from '../../src/main/store/migrations'
import { LogFile } from '../../src/main/api/engine/log-file'
import { installZotStandIn } from '../support/agents'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'

const FIXTURES = join(import.meta.dirname, '../fixtures')
const CURRENT = `format-${MIGRATIONS.length}.db`

// Run with MUSTER_WRITE_FIXTURE=1 when a migration is added. The earlier files stay as they are.
test('the present format has a database among the fixtures', async ({ world, model }) => {
  if (process.env.MUSTER_WRITE_FIXTURE) {
    installZotStandIn(world, model)
    const engine = await TestEngine.start(world)
    const repository = world.repository()
    const task = await engine.task(repository)
    await engine.call('tasks.archive', { id: (await engine.task(repository, { title: 'Old work' })).id })
    await engine.sees(await engine.run('echo last words', { taskId: task.id }), 'last words')
    const id = await engine.session({ provider: 'zot', mode: 'chat', taskId: task.id })
    for (const text of ['[[shell echo made > file]]', '[[say Noted]]']) await engine.turn(id, text)
    for (const text of ['[[hold]]', 'Then this']) await engine.call('sessions.prompt', { id, text })
    await engine.call('client.save', { key: 'draft', value: 'Half a thought' })
    await engine.stop()
    const database = new DatabaseSync(join(world.data, 'muster.db'))
    for (const table of ['projects', 'tasks', 'sessions', 'notes', 'change_log', 'chat_items'])
      database.prepare(`UPDATE ${table} SET data = replace(data, ?, '/fixture')`).run(world.root)
    database.prepare('VACUUM INTO ?').run(join(FIXTURES, CURRENT))
  }
  expect(readdirSync(FIXTURES)).toContain(CURRENT)
})

test.for(readdirSync(FIXTURES))('%s opens whole', async (name, { world }) => {
  copyFileSync(join(FIXTURES, name), join(world.data, 'muster.db'))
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
