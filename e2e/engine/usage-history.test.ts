import { readFileSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect } from 'vitest'
import type { Params } from '@shared/contract'
import { installClaude, installCodex } from '../support/agents'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { until } from '../support/until'
import type { World } from '../support/world'
import { claude, codex, store } from '../support/written-transcripts'

const DAY_MS = 86_400_000
const SLOW = { tags: ['slow'] }

const usageOf = (engine: TestEngine, params: Params<'usage.summary'> = { timeZone: 'UTC' }) =>
  until(() => engine.call('usage.summary', params).then((usage) => !usage.indexing && usage))
const costsByDay = async (engine: TestEngine) =>
  (await usageOf(engine)).byDay.map(({ key, costUsd = 0 }) => [key, Number(costUsd.toFixed(6))])

function claudeFiles(world: World): string[] {
  const root = world.path('home/.claude/projects')
  const names = readdirSync(root, { recursive: true, encoding: 'utf8' })
  return names.filter((name) => name.endsWith('.jsonl')).map((name) => join(root, name))
}

/** As if a day had passed: all that Claude Code has written so far moves back by one. */
function letADayPass(world: World): void {
  for (const path of claudeFiles(world))
    writeFileSync(
      path,
      readFileSync(path, 'utf8')
        .replace(/(?<="timestamp":")[^"]+/g, (time) => new Date(Date.parse(time) - DAY_MS).toISOString())
        .replace(/(?<="startTime":)\d+/g, (time) => String(Number(time) - DAY_MS)),
    )
}

test(
  'Claude Code’s cost is right day by day, through a later resume and three forks',
  SLOW,
  async ({ world, model }) => {
    const cwd = world.repository()
    installClaude(world, model, [cwd])
    const engine = await TestEngine.start(world)
    const id = await engine.session({ provider: 'claude', cwd, mode: 'chat', prompt: 'First day' })
    const { conversationId = '', usage } = await engine.reaches(id, { state: 'idle', outcome: 'done' })
    const callCost = usage?.costUsd ?? 0
    expect(callCost).toBeGreaterThan(0)
    await engine.call('sessions.stop', { id })
    async function fork(source: string): Promise<string> {
      const locator = { provider: 'claude', id: source }
      const { session } = await engine.call('transcripts.resume', { locator, fork: true, mode: 'chat' })
      const forked = await engine.turn(session.id, 'In a fork')
      await engine.call('sessions.stop', { id: session.id })
      return forked.conversationId ?? ''
    }

    letADayPass(world)
    await engine.call('sessions.resume', { id })
    await engine.turn(id, 'Second day')
    // Its source is open, and so has not written what that turn cost.
    await fork(conversationId)
    await engine.call('sessions.stop', { id })
    letADayPass(world)
    await fork(await fork(conversationId))
    await fork(conversationId)

    const day = (back: number) => new Date(Date.now() - back * DAY_MS).toISOString().slice(0, 10)
    const expected = [1, 2, 3].map((calls, index) => [day(2 - index), Number((calls * callCost).toFixed(6))])
    expect(model.turns).toHaveLength(6)
    await expect.poll(() => costsByDay(engine)).toEqual(expected)

    // The same when the source is read after its forks.
    const later = new Date(Date.now() + 60_000)
    utimesSync(claudeFiles(world).find((path) => path.includes(conversationId)) ?? '', later, later)
    await engine.call('transcripts.deleteIndex', {})
    await expect.poll(() => costsByDay(engine)).toEqual(expected)
    await engine.stop()
  },
)

const callAt = (timestamp: string) => ({ ...claude.assistant('Done'), timestamp })
const totalOf = (costUSD: number, totalDuration: number) => ({
  type: 'cost-state',
  startTime: Date.parse('2026-03-01T00:00:00Z'),
  totalDuration,
  modelUsage: { 'opus[1m]': { costUSD } },
})

test('a run is divided at the midnight of the time zone asked for, and a killed one takes no share', async ({
  world,
  engine,
}) => {
  store(world, 'claude', 'night', [
    claude.user('Work late'),
    callAt('2026-03-02T10:00:00Z'),
    callAt('2026-03-04T23:50:00Z'),
    callAt('2026-03-05T00:10:00Z'),
    totalOf(2, 3_600_000),
  ])
  expect(await costsByDay(engine)).toEqual([
    ['2026-03-02', 0],
    ['2026-03-04', 1],
    ['2026-03-05', 1],
  ])
  const daysIn = async (timeZone: string) =>
    (await usageOf(engine, { timeZone })).byDay.map(({ key, outputTokens }) => [key, outputTokens])
  expect(await daysIn('Asia/Tokyo')).toEqual([
    ['2026-03-02', 2],
    ['2026-03-05', 4],
  ])
  expect(await daysIn('Pacific/Marquesas')).toEqual([
    ['2026-03-02', 2],
    ['2026-03-04', 4],
  ])
  await expect(engine.call('usage.summary', { timeZone: 'Mars/Olympus' })).rejects.toThrow('time zone')
})

test(
  'the calls that a rewind has copied take no share of what is spent after it',
  SLOW,
  async ({ world, engine }) => {
    const kept = [claude.user('Work late'), callAt('2026-03-04T22:00:00Z')]
    store(world, 'claude', 'source', [...kept, totalOf(1, 60_000)])
    // It was left open for the rest of the day, which counts as its duration.
    const total = { ...totalOf(2, DAY_MS / 2), startTime: Date.parse('2026-03-05T08:00:00Z') }
    store(world, 'claude', 'rewound', [...kept, callAt('2026-03-05T08:01:00Z'), total])
    expect(await costsByDay(engine)).toEqual([
      ['2026-03-04', 1],
      ['2026-03-05', 2],
    ])
  },
)

test(
  'an index of the last format is read again, and keeps what deleted conversations spent',
  SLOW,
  async ({ world }) => {
    const gone = store(world, 'claude', 'gone', [claude.user('Old'), callAt('2026-03-01T10:00:00Z')])
    store(world, 'claude', 'kept', [claude.user('A walrus'), callAt('2026-03-02T10:00:00Z'), totalOf(3, 1)])
    const first = await TestEngine.start(world)
    await usageOf(first)
    await first.stop()
    rmSync(gone.path)
    const index = new DatabaseSync(join(world.data, 'index.db'))
    index.exec(`DROP TABLE totals; PRAGMA user_version = 2;
    UPDATE spending SET key = rtrim(key, '0') || 'opus[1m]', at = at - ${DAY_MS} WHERE cost`)
    index.close()

    const engine = await TestEngine.start(world)
    expect(await costsByDay(engine)).toEqual([
      ['2026-03-01', 0],
      ['2026-03-02', 3],
    ])
    expect(await engine.search('walrus')).toHaveLength(1)
    await engine.stop()
  },
)

test('a search with a filter reaches past any number of other hits', async ({ world, engine }) => {
  store(world, 'codex', 'oldest', [codex.meta('oldest'), codex.user('A common word')], 9000)
  store(
    world,
    'claude',
    'older',
    [claude.user('Start', resolve('/work/web')), claude.assistant('Commonly said')],
    8000,
  )
  store(
    world,
    'claude',
    'titled',
    [claude.user('Start', resolve('/work/web')), { type: 'ai-title', aiTitle: 'Common' }],
    7000,
  )
  for (let number = 0; number < 180; number++)
    store(
      world,
      'claude',
      `new-${number}`,
      [1, 2, 3].map(() => claude.user('common')),
      number,
    )
  await engine.search('common')
  const found = async (filters: object) =>
    (await engine.call('transcripts.search', { query: 'common', limit: 500, ...filters })).hits.map(
      ({ locator }) => locator.id,
    )
  expect(await found({})).toHaveLength(500)
  expect(await found({ providers: ['codex'] })).toEqual(['oldest'])
  expect(await found({ workspace: resolve('/work/web') })).toEqual(['titled', 'older'])
  expect(await found({ workspace: resolve('/work/web'), providers: ['codex'] })).toEqual([])
})

test('a deleted task’s conversation keeps its project, and goes on in a new task', async ({
  world,
  model,
}) => {
  const repository = world.repository()
  installClaude(world, model, [repository])
  const engine = await TestEngine.start(world)
  const task = await engine.task(repository)
  const id = await engine.session({
    provider: 'claude',
    taskId: task.id,
    mode: 'chat',
    prompt: 'Mind the walrus',
  })
  const { conversationId = '' } = await engine.reaches(id, { state: 'idle', outcome: 'done' })
  await engine.call('tasks.delete', { id: task.id, force: true })
  // In a folder of that task, and in a task that was deleted before folders were remembered.
  store(world, 'claude', 'below', [claude.user('Hi', join(task.path, 'src')), claude.assistant('Hi')])
  store(world, 'claude', 'earlier', [claude.user('Hi', join(task.path, '../other')), claude.assistant('Hi')])

  const { byProject, byTask } = await usageOf(engine)
  expect(byProject.map(({ key }) => key)).toEqual([repository])
  expect(byTask[0]).toMatchObject({ key: task.id, label: 'Fix login (deleted)', outputTokens: 22 })
  expect((await engine.call('transcripts.discover', { workspace: repository })).transcripts).toHaveLength(3)

  const locator = { provider: 'claude', id: conversationId }
  expect(await engine.call('transcripts.get', { locator })).toMatchObject({
    homeless: `Its folder, ${task.path}, no longer exists.`,
    canHaveNewTask: true,
  })
  await expect(engine.call('transcripts.resume', { locator })).rejects.toThrow('Choose another task')
  const { session } = await engine.call('transcripts.resume', { locator, newTask: true, mode: 'chat' })
  await engine.turn(session.id, 'Go on')
  expect(engine.latest({ id: session.taskId ?? '' })).toMatchObject({
    projectId: task.projectId,
    origin: 'new',
  })
  expect(JSON.stringify(model.turns.at(-1)?.body)).toContain('Mind the walrus')
  await engine.stop()
})

test(
  'Claude Code’s steered and <div> messages and a denied command are in History, search and the brief',
  { tags: ['slow', 'posix'] },
  async ({ world, model }) => {
    const cwd = world.repository()
    installClaude(world, model, [cwd])
    const engine = await TestEngine.start(world)
    const first = 'Wait [[shell touch started; until test -e go; do sleep 0.1; done]]'
    const id = await engine.session({ provider: 'claude', cwd, mode: 'chat', prompt: first })
    await engine.decide(id, 'allow')
    await until(() => readdirSync(cwd).includes('started'))
    await engine.call('sessions.prompt', { id, text: 'Also the walrus', steer: true })
    await until(() =>
      claudeFiles(world).some((path) => readFileSync(path, 'utf8').includes('Also the walrus')),
    )
    writeFileSync(join(cwd, 'go'), '')
    await engine.reaches(id, { state: 'idle' })
    await engine.turn(id, '<div>otter</div>')
    await engine.call('sessions.prompt', { id, text: 'Now [[shell touch denied]]' })
    await engine.decide(id, 'deny')
    const { conversationId = '' } = await engine.reaches(id, { state: 'idle' })

    const locator = { provider: 'claude', id: conversationId }
    const { messages } = await engine.follow(locator)
    const of = (role: string) => messages().filter((message) => message.role === role)
    await expect.poll(() => of('tool').map(({ isDenied }) => isDenied)).toEqual([undefined, true])
    expect(of('user').map(({ text }) => text)).toEqual([
      first,
      'Also the walrus',
      '<div>otter</div>',
      'Now [[shell touch denied]]',
    ])
    for (const word of ['otter', 'walrus'])
      expect(await engine.search(word)).toMatchObject([{ role: 'user' }])
    expect((await engine.call('transcripts.brief', { locator })).text).toMatch(/Also the walrus.*<div>otter/s)
    await engine.call('transcripts.export', { locator, path: world.path('out.md') })
    expect(world.read('out.md')).toContain('_Denied_')
    await engine.stop()
  },
)

test(
  'Codex’s denied command and failed turn read in History as they did in the chat',
  { tags: ['slow', 'posix'] },
  async ({ world, model }) => {
    const cwd = world.repository()
    installCodex(world, model, [cwd])
    const engine = await TestEngine.start(world)
    const id = await engine.session({
      provider: 'codex',
      cwd,
      mode: 'chat',
      permissions: 'ask',
      prompt: 'Go [[shell touch x]]',
    })
    await engine.decide(id, 'deny')
    await engine.reaches(id, { state: 'idle' })
    const { conversationId = '' } = await engine.turn(id, 'Fail [[error 400]]')
    const live = (await engine.items(id)).at(-1)
    expect(live.text).toContain('Scripted error 400')

    const { messages } = await engine.follow({ provider: 'codex', id: conversationId })
    await expect
      .poll(() => messages().filter(({ isError }) => isError))
      .toMatchObject([
        { role: 'tool', isDenied: true },
        { role: 'system', text: live.text },
      ])
    await engine.stop()
  },
)
