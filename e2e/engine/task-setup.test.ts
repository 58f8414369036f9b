import { existsSync, readdirSync, symlinkSync } from 'node:fs'
import { expect } from 'vitest'
import { installClaude, installCodex } from '../support/agents'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { until } from '../support/until'
import type { World } from '../support/world'

const current = async (engine: TestEngine, id: string) =>
  (await engine.call('tasks.list', {})).tasks.find((task) => task.id === id)
const setupReaches = (engine: TestEngine, id: string, state: string) =>
  until(async () => [(await current(engine, id))?.setup].find((setup) => setup?.state === state))

function repositoryWith(world: World, config: object): string {
  const repository = world.repository('api', {
    '.gitignore': '.env*\ncerts\nnode_modules\n',
    'tracked.env': 'committed',
  })
  world.write(`${repository}/muster.json`, JSON.stringify(config))
  for (const file of ['.env', 'apps/web/.env.local', 'certs/a/key.pem', 'node_modules/x/.env', 'tracked.env'])
    world.write(`${repository}/${file}`, 'secret')
  return repository
}

test('nothing is copied or run until that exact text is trusted', async ({ engine, world }) => {
  const repository = repositoryWith(world, {
    copy: ['**/.env*', './certs/', '*.env'],
    setup: ['cd apps', 'env > ran'],
  })
  const task = await engine.task(repository)
  expect([task.setup?.state, existsSync(`${task.path}/.env`)]).toEqual(['untrusted', false])

  const { digest } = await engine.call('projects.config', { id: task.projectId })
  await engine.call('projects.trust', { id: task.projectId, digest })
  world.write(`${task.path}/muster.json`, '{"setup": "touch from-worktree"}')
  await engine.call('tasks.setup', { id: task.id })
  await setupReaches(engine, task.id, 'done')
  const files = readdirSync(task.path, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  )
  expect(files.map(({ name }) => name).sort()).toEqual([
    '.env',
    '.env.local',
    '.git',
    '.gitignore',
    'key.pem',
    'muster.json',
    'ran',
    'tracked.env',
  ])
  expect(world.read(`${task.path}/tracked.env`)).toBe('committed')
  expect(world.read(`${task.path}/apps/ran`)).toContain(`MUSTER_PORT=${task.ports?.first}\n`)
  expect(world.read(`${task.path}/apps/ran`)).not.toContain('ELECTRON_RUN_AS_NODE')

  world.write(`${repository}/muster.json`, '{"setup": "touch pulled"}')
  expect((await engine.task(repository)).setup?.state).toBe('untrusted')
  await expect(engine.call('projects.trust', { id: task.projectId, digest })).rejects.toMatchObject({
    kind: 'conflict',
  })
  expect(
    (await engine.call('projects.configure', { id: task.projectId, values: { copy: ['.env'] } })).isTrusted,
  ).toBe(false)
})

test('an agent waits for the set-up, needs the user if it fails, and starts after a retry', async ({
  engine,
  world,
}) => {
  const repository = repositoryWith(world, { setup: 'echo installing; read -r; test -f ~/fixed' })
  await engine.call('projects.add', { path: repository, trust: true })
  const task = await engine.task(repository)
  const agent = await engine.run('echo "started with $0"; sleep 600', {
    taskId: task.id,
    prompt: 'the prompt',
  })
  const finishSetup = async () => {
    const { sessionId = '' } = await setupReaches(engine, task.id, 'running')
    await engine.sees(sessionId, '\ninstalling')
    await engine.type(sessionId, '\r')
  }
  expect(
    (await engine.reaches(agent, { state: 'starting', detail: /Waiting for the set-up/ })).pid,
  ).toBeUndefined()
  await finishSetup()
  expect((await setupReaches(engine, task.id, 'failed')).problem).toBe('Exited with code 1.')
  await engine.reaches(agent, { state: 'waiting' })

  world.write('home/fixed', '')
  await engine.call('tasks.setup', { id: task.id })
  await finishSetup()
  await engine.sees(agent, 'started with the prompt')
})

test('a prompt that waited for a set-up survives a crash', async ({ engine, world }) => {
  const repository = repositoryWith(world, { setup: 'sleep 600' })
  await engine.call('projects.add', { path: repository, trust: true })
  const task = await engine.task(repository)
  const id = await engine.run('echo "started with $0"; sleep 600', { taskId: task.id, prompt: 'the prompt' })
  await engine.kill()

  const next = await TestEngine.start(world)
  expect((await setupReaches(next, task.id, 'failed')).problem).toContain('cut off')
  await next.call('tasks.setup', { id: task.id, skip: true })
  await next.sees(id, 'started with the prompt')
})

test('copying stays inside the project and the worktree, and a broken file is named', async ({
  engine,
  world,
}) => {
  const repository = repositoryWith(world, { copy: '../.gitconfig' })
  const { project } = await engine.call('projects.add', { path: repository, trust: true })
  expect((await engine.task(repository)).setup?.problem).toContain('points outside the project')

  const task = await engine.task(repository)
  symlinkSync(world.bin, `${task.path}/certs`)
  await engine.call('projects.configure', { id: project.id, values: { copy: ['certs'] } })
  expect((await engine.call('tasks.setup', { id: task.id })).task.setup?.problem).toContain(
    'a link to somewhere else',
  )
  expect(readdirSync(world.bin)).toEqual(['node'])

  world.write(`${repository}/muster.json`, '{\n"setup": npm install}')
  expect((await engine.task(repository)).warnings).toEqual([expect.stringContaining('muster.json, line 2')])
})

test(
  'a launch profile gives a real agent its arguments, permissions and environment',
  { tags: ['slow'] },
  async ({ world, model }) => {
    const cwd = world.repository()
    installClaude(world, model, [cwd])
    installCodex(world, model, [cwd])
    const profiles = [
      {
        name: 'Proxy',
        provider: 'claude',
        permissions: 'edit',
        args: ['--model', 'second-model'],
        env: { ANTHROPIC_BASE_URL: `${model.url}/proxy`, ANTHROPIC_AUTH_TOKEN: 'second-key' },
      },
      { name: 'Asking', provider: 'claude', permissions: 'ask' },
      { name: 'Careful', provider: 'codex', permissions: 'ask' },
      { name: 'Planner', provider: 'codex', permissions: 'plan' },
    ]
    world.settings({ profiles, providers: {} })
    const engine = await TestEngine.start(world)

    const id = await engine.session({ profile: 'proxy', cwd, prompt: '[[shell touch unasked]]' })
    expect(await engine.reaches(id, { outcome: 'done' })).toMatchObject({ name: 'Proxy', provider: 'claude' })
    expect([model.turns[0]?.path, model.turns[0]?.body.model, existsSync(`${cwd}/unasked`)]).toEqual([
      '/proxy/v1/messages',
      'second-model',
      true,
    ])
    for (const profile of ['Asking', 'Careful']) {
      await engine.reaches(await engine.session({ profile, cwd, prompt: '[[shell touch asked]]' }), {
        state: 'waiting',
        detail: /touch asked/,
      })
    }
    expect(JSON.stringify(model.turns.at(-1)?.body)).toContain('`read-only`')
    await expect(engine.session({ profile: 'Planner', cwd })).rejects.toMatchObject({ kind: 'unsupported' })
    expect(JSON.stringify(engine.events)).not.toContain('second-key')
  },
)
