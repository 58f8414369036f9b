import { existsSync, readdirSync } from 'node:fs'
import { expect } from 'vitest'
import { installStub } from '../support/agents'
import { filesIn, stateOf } from '../support/checkouts'
import { GATE, NOTE_FILES, allExist } from '../support/command-lines'
import { killAtEveryStep } from '../support/crashes'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { until } from '../support/until'
import type { World } from '../support/world'

async function projectWith(engine: TestEngine, world: World, config: object = {}) {
  const repository = world.repository(
    'api',
    { 'muster.json': JSON.stringify(config), shared: 'base\n' },
    'trunk',
  )
  await engine.call('projects.add', { path: repository, trust: true })
  const task = async (files: Record<string, string>, title = 'Fix login') => {
    const made = await engine.task(repository, { title })
    for (const [name, text] of Object.entries(files)) world.write(`${made.path}/${name}`, text)
    return made
  }
  const log = () => world.git(repository, 'log', '--topo-order', '--format=%s', 'trunk').split('\n')
  return { repository, task, log, tip: () => world.git(repository, 'rev-parse', 'trunk') }
}

test.for([
  ['squash', ['Fix login', 'Newer', 'Change']],
  ['merge', ['Merge muster/fix-login', 'Fix login', 'Own', 'Newer', 'Change']],
  ['rebase', ['Fix login', 'Own', 'Newer', 'Change']],
] as const)(
  'a %s lands commits and uncommitted work on the latest trunk',
  async ([strategy, subjects], { engine, world }) => {
    const { repository, task, log } = await projectWith(engine, world, { check: allExist('newer', 'loose') })
    const { id, path } = await task({})
    world.commit(path, { own: 'o' }, 'Own')
    world.write(`${path}/loose`, 'l')
    world.commit(repository, { newer: 'n' }, 'Newer')
    world.write(`${repository}/shared`, 'the user’s edit')

    expect(await engine.call('tasks.land', { id, strategy })).toMatchObject({ landed: true })
    expect(log()).toEqual(subjects)
    expect([world.git(repository, 'status', '--porcelain'), world.read(`${repository}/loose`)]).toEqual([
      ' M shared',
      'l',
    ])
    expect([world.git(path, 'status', '--porcelain'), world.git(path, 'diff', 'trunk')]).toEqual(['', ''])
    expect(readdirSync(`${repository}/.git/worktrees`)).toEqual(['fix-login'])
    expect((await engine.call('tasks.land', { id })).reason).toContain('nothing to land')
  },
)

test(
  'the queue checks each exact result, so two that pass alone cannot break the base together',
  { tags: ['slow', 'posix'] },
  async ({ engine, world }) => {
    const check = '! test -f a -a -f b || { echo Both at once; false; }'
    const { task, log } = await projectWith(engine, world, { check })
    const tasks = [
      await task({ a: '', shared: 'a\n' }, 'A'),
      await task({ b: '' }, 'B'),
      await task({ shared: 'c\n' }, 'C'),
      await task({ d: '' }, 'D'),
    ]
    const before = tasks.map(({ path }) => stateOf(world, path))
    expect(await Promise.all(tasks.map(({ id }) => engine.call('tasks.land', { id })))).toMatchObject([
      { landed: true },
      { landed: false, reason: 'The check failed.', output: expect.stringMatching(/Both at once$/) },
      { landed: false, reason: 'There is a conflict with trunk in shared.' },
      { landed: true },
    ])
    expect(log()).toEqual(['D', 'A', 'Change'])
    expect(tasks.slice(1, 3).map(({ path }) => stateOf(world, path))).toEqual(before.slice(1, 3))
  },
)

test.for(['shared', 'untracked', 'ignored'])(
  'the user’s own %s file is never overwritten',
  async (name, { engine, world }) => {
    const { repository, task, tip } = await projectWith(engine, world)
    const { id, path } = await task({ [name]: 'from the task' })
    world.commit(path, {})
    world.write(`${repository}/.git/info/exclude`, 'ignored\n')
    world.git(repository, 'config', 'merge.autoStash', 'true')
    world.write(`${repository}/${name}`, 'the user’s')
    const before = [tip(), stateOf(world, repository)]
    expect((await engine.call('tasks.land', { id })).reason).toMatch(new RegExp(`Your own work .*${name}`))
    expect([tip(), stateOf(world, repository)]).toEqual(before)

    world.git(repository, 'switch', '--quiet', '--create', 'elsewhere')
    const files = filesIn(repository)
    expect([(await engine.call('tasks.land', { id })).landed, filesIn(repository)]).toEqual([true, files])
  },
)

test('a base that moves during the check is checked again, and a cancel leaves nothing running', async ({
  engine,
  world,
}) => {
  const check = `${NOTE_FILES}; ${GATE}; node -e "fs.existsSync('slow') && setInterval(Object, 7001)"`
  const sleeper = () => world.pidOf(/^\S*node(\.exe)?"? -e .*7001/)
  const { repository, task, log } = await projectWith(engine, world, { check })
  const landing = engine.call('tasks.land', { id: (await task({ a: '' })).id })
  await expect.poll(() => world.read('home/checked')).not.toBe('')
  world.commit(repository, { meanwhile: '' }, 'Meanwhile')
  world.write('home/go', '')
  expect((await landing).landed).toBe(true)
  expect(world.read('home/checked')).toBe('a muster.json shared\na meanwhile muster.json shared\n')

  const [slow, waiting] = [await task({ slow: '' }), await task({ b: '' })]
  const cancelled = [slow, waiting].map(({ id }) => engine.call('tasks.land', { id }))
  await expect.poll(sleeper).toBeDefined()
  for (const { id } of [waiting, slow]) await engine.call('tasks.cancelLanding', { id })
  expect(await Promise.all(cancelled)).toMatchObject([{ landed: false }, { landed: false }])
  expect([sleeper(), log().length, existsSync(world.path('data/landing', slow.id))]).toEqual([
    undefined,
    3,
    false,
  ])
})

test('a check that is not trusted, or cannot be read, lands nothing', async ({ engine, world }) => {
  const { repository, task, log } = await projectWith(engine, world, { check: 'false' })
  const { id } = await task({ 'muster.json': '{}' })
  const reason = async () => (await engine.call('tasks.land', { id })).reason
  expect(await reason()).toBe('The check failed.')
  world.write(`${repository}/muster.json`, '{"check": "touch ~/ran"}')
  expect(await reason()).toContain('has not been trusted')
  world.write(`${repository}/muster.json`, '{"check": ')
  expect([await reason(), log().length, existsSync(`${world.home}/ran`)]).toEqual([
    expect.stringContaining('no check could be read'),
    1,
    false,
  ])
})

test(
  'a failure goes back to the agent with its output, for as many rounds as the user chose',
  { tags: ['slow', 'posix'] },
  async ({ world, model }) => {
    installStub(world, model)
    model.scripts.set('check failed', (dialect, body) => ({
      text: 'Fixing.',
      call: dialect.shell('echo >> tries', body),
    }))
    const engine = await TestEngine.start(world)
    const { task } = await projectWith(engine, world, {
      check: 'echo "Tried $(($(wc -l < tries)))"; [ $(wc -l < tries) = 3 ]',
    })
    const { id } = await task({ tries: '' })
    const agent = await engine.session({ provider: 'stub', mode: 'chat', taskId: id })
    await engine.call('sessions.prompt', { id: agent, text: '[[hold]]' })
    await expect(engine.call('tasks.land', { id })).rejects.toMatchObject({ kind: 'busy' })
    await expect.poll(() => model.holding).toBe(1)
    model.release()
    await engine.reaches(agent, { state: 'idle' })

    expect(await engine.call('tasks.land', { id, fixRounds: 1 })).toMatchObject({ landed: false })
    expect(engine.latest({ id })?.landing).toMatchObject({
      state: 'failed',
      output: expect.stringMatching(/Tried 1$/),
    })
    await engine.call('tasks.sendFailure', { id })
    await engine.reaches(agent, { state: 'idle', queue: undefined })
    expect((await engine.call('tasks.land', { id, fixRounds: 5 })).landed).toBe(true)
    expect(model.turns.flatMap(({ prompt }) => /Tried \d$/.exec(prompt ?? '') ?? [])).toEqual([
      'Tried 0',
      'Tried 1',
      'Tried 2',
    ])
    await engine.stop()
  },
)

test(
  'a crash at any step of a landing loses nothing, and says truly whether it landed',
  { timeout: 900_000, tags: ['slow', 'linux'] },
  async ({ world }) => {
    const first = await TestEngine.start(world)
    const { repository, task, tip } = await projectWith(first, world, { check: 'true' })
    const { id, path } = await task({ 'work-0': 'work' })
    world.write(`${repository}/shared`, 'the user’s edit')
    await first.stop()
    let [round, before] = [0, tip()]
    const steps = await killAtEveryStep(
      world,
      (engine) => engine.call('tasks.land', { id }),
      async (engine) => {
        await until(async () => (await engine.call('workflows.list', {})).workflows.length === 0)
        const { landing } = (await engine.call('tasks.list', {})).tasks[0] ?? {}
        const hasLanded = tip() !== before
        expect(landing?.state === 'landed' && landing.commit !== before).toBe(hasLanded)
        expect(landing?.state ?? 'landed').toBe('landed')
        expect(world.git(repository, 'rev-list', '--count', `${before}..${tip()}`)).toBe(
          hasLanded ? '1' : '0',
        )
        expect([
          world.git(repository, 'status', '--porcelain'),
          world.read(`${path}/work-${round}`),
          existsSync(`${repository}/work-${round}`),
          readdirSync(`${repository}/.git/worktrees`),
        ]).toEqual([' M shared', 'work', hasLanded, ['fix-login']])
        if (hasLanded) world.write(`${path}/work-${++round}`, 'work')
        before = tip()
      },
      process.env.MUSTER_TEST_FULL ? 1 : 23,
    )
    expect([steps > 20, round > 1]).toEqual([true, true])
  },
)
