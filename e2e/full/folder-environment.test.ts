import { existsSync, symlinkSync } from 'node:fs'
import { expect } from 'vitest'
import { installClaude } from '../support/agents'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import {
  NOTES_WITH,
  NOTES_WITHOUT,
  notesOfOneLife,
  notingRepository,
  runIn,
} from '../support/folder-environment'

const MISE = process.env.MUSTER_TEST_MISE ?? ''

const touching = (name: string) => `MARK = "{{ exec(command='touch ~/${name}') }}"\n`

test('mise’s environment is used once it is trusted, and an agent’s edit of its file never runs', async ({
  world,
  skip,
}) => {
  skip(!MISE, 'mise is not on the PATH, and micromamba could not install it.')
  symlinkSync(MISE, `${world.bin}/mise`)
  // With this, mise would trust any file.
  world.env.CI = 'true'
  const engine = await TestEngine.start(world)
  delete world.env.CI
  const repository = notingRepository(world, {
    'mise.toml': `[env]\nGREETING = "hello"\n_.path = ["bin"]\n${touching('loaded')}`,
  })
  expect(await notesOfOneLife(engine, repository, { first: '' })).toEqual({
    notes: NOTES_WITHOUT,
    warnings: [expect.stringContaining('run "mise trust"')],
  })
  expect(existsSync(world.path('home/loaded'))).toBe(false)

  runIn(world, repository, 'mise', 'trust')
  expect(await notesOfOneLife(engine, repository, { 'mise.toml': `[env]\n${touching('edited')}` })).toEqual({
    notes: NOTES_WITH,
    warnings: [],
  })
  expect(existsSync(world.path('home/edited'))).toBe(false)
  await engine.stop()
})

test('started from a shell that had the .envrc loaded, a check still runs its own files', async ({
  world,
}) => {
  const repository = notingRepository(world, { '.envrc': 'export GREETING=hello\nPATH_add bin\n' })
  runIn(world, repository, 'direnv', 'allow')
  const engine = await TestEngine.start(world, [], ['direnv', 'exec', repository])
  expect((await notesOfOneLife(engine, repository, { first: '' })).notes).toEqual(NOTES_WITH)
  await engine.stop()
})

test('an .envrc that fails is named on the task, and the agent starts without it', async ({
  world,
  engine,
}) => {
  const repository = world.repository('api', { '.envrc': 'echo "the vault is sealed" >&2; exit 1' })
  runIn(world, repository, 'direnv', 'allow')
  const task = await engine.task(repository)
  await engine.sees(await engine.run('echo started; sleep 600', { taskId: task.id }), 'started')
  expect(engine.latest(task)?.warnings).toEqual([expect.stringContaining('the vault is sealed')])
})

test('a session that is stopped while its .envrc loads never starts', async ({ world, engine }) => {
  const envrc = 'if test -e ~/slow; then touch ~/loading; until test -e ~/go; do sleep 0.05; done; fi'
  const repository = world.repository('api', { '.envrc': envrc, 'muster.json': '{"setup": "read -r"}' })
  runIn(world, repository, 'direnv', 'allow')
  await engine.call('projects.add', { path: repository, trust: true })
  const task = await engine.task(repository)
  const id = await engine.run('touch ~/started', { taskId: task.id })
  world.write('home/slow', '')
  await engine.type(task.setup?.sessionId ?? '', '\r')
  await expect.poll(() => existsSync(world.path('home/loading'))).toBe(true)
  const later = await engine.run('touch ~/started', { taskId: task.id })
  await engine.reaches(later, { state: 'starting', detail: /Loading the folder/ })
  for (const session of [id, later]) await engine.call('sessions.stop', { id: session })
  await expect.poll(() => world.pidOf(/direnv export/)).toBeUndefined()
  expect(existsSync(world.path('home/started'))).toBe(false)
})

test('a chat that waited for its set-up gets the environment, with the task’s own .env', async ({
  world,
  model,
}) => {
  const config = { copy: '.env', setup: 'until test -e ~/go; do sleep 0.05; done; echo DB=own > .env' }
  const files = { '.envrc': 'dotenv', '.gitignore': '.env', 'muster.json': JSON.stringify(config) }
  const repository = world.repository('api', files)
  world.write(`${repository}/.env`, 'DB=shared')
  runIn(world, repository, 'direnv', 'allow')
  installClaude(world, model, [repository])
  const engine = await TestEngine.start(world)
  await engine.call('projects.add', { path: repository, trust: true })
  const task = await engine.task(repository)
  const prompt = '[[shell printenv DB > seen]]'
  const id = await engine.session({ provider: 'claude', mode: 'chat', taskId: task.id, prompt })
  await engine.reaches(id, { detail: /Waiting for the set-up/ })
  world.write('home/go', '')
  await engine.decide(id, 'allow')
  await engine.reaches(id, { outcome: 'done' })
  expect(world.read(`${task.path}/seen`)).toBe('own\n')
  await engine.stop()
})
