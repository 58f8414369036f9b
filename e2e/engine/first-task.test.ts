import { existsSync, readdirSync } from 'node:fs'
import { expect } from 'vitest'
import type { Mode } from '@shared/model'
import { installClaude } from '../support/agents'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { installNpm, npmFiles } from '../support/npm-project'
import { setupEnds } from '../support/work'

test(
  'a project without muster.json is offered one, and nothing runs until it is accepted',
  { tags: ['posix'] },
  async ({ world, engine }) => {
    const npm = await installNpm(world)
    const repository = world.repository('api', {
      ...npmFiles({ dep: npm.publish('dep', '1.0.0', { 'index.js': '' }) }, { test: 'node -r dep -e 0' }),
      '.gitignore': '.env*\n!.env.example\nnode_modules\ncerts\nkeys\n*.local\n*.log\n',
      '.env.example': '',
      '.worktreeinclude': '# Local files\r\ncerts/\r*.local\r\nkeys/one\r\n!skipped.local\r\nnotes.txt\r\n',
    })
    const wanted = [
      '.env',
      'apps/[id]/.env.local',
      'certs/a/key.pem',
      'certs/b.pem',
      'conf/db.local',
      'keys/one',
    ]
    const unwanted = [
      '.env.bak',
      'tools/.env/bin/python',
      'node_modules/x/a.local',
      'skipped.local',
      'notes.txt',
      'a.log',
    ]
    for (const file of [...wanted, ...unwanted]) world.write(`${repository}/${file}`, 'secret')
    const status = world.git(repository, 'status', '--porcelain', '--ignored')

    const task = await engine.task(repository)
    const id = task.projectId
    const { values, problems } = await engine.call('projects.suggestConfig', { id })
    expect([values, problems]).toEqual([
      {
        copy: ['.worktreeinclude', '.env', 'apps/[[]id]/.env.local'],
        setup: ['npm ci --no-audit --no-fund'],
        check: ['npm test'],
      },
      [],
    ])
    expect([task.setup, world.read('home/npm-calls')]).toEqual([undefined, ''])

    const file = await engine.call('projects.configure', { id, values, private: true })
    expect(file).toMatchObject({ kept: 'private', isTrusted: true, config: values })
    expect(world.git(repository, 'status', '--porcelain', '--ignored')).toBe(status)
    await engine.call('tasks.setup', { id: task.id })
    expect(await setupEnds(engine, task)).toEqual({ state: 'done' })
    expect([...wanted, ...unwanted].filter((path) => existsSync(`${task.path}/${path}`))).toEqual(wanted)

    // The check gets the packages of the lock file, and not what the task made of them.
    world.write(`${task.path}/node_modules/dep/index.js`, 'throw 1')
    world.write(`${task.path}/feature.js`, '')
    expect(await engine.call('tasks.land', { id: task.id })).toMatchObject({ landed: true })
    expect(npm.installs()).toBe(1)
  },
)

test('a private muster.json can be shared later, and gives way to one that the team commits', async ({
  world,
  engine,
}) => {
  const repository = world.repository('api', { 'web/go.mod': '', '.gitignore': '.env' })
  for (const file of ['.env', 'web/.env']) world.write(`${repository}/${file}`, '')
  const { id } = (await engine.call('projects.add', { path: `${repository}/web` })).project
  const { values } = await engine.call('projects.suggestConfig', { id })
  expect(values).toMatchObject({ copy: ['.env'], setup: ['go mod download'] })
  await engine.call('projects.configure', { id, values, private: true })
  expect((await engine.call('projects.configure', { id, values: { run: 'go run .' } })).kept).toBe('private')

  world.commit(repository, { 'web/muster.json': '{"setup": "make"}' })
  expect(await engine.call('projects.config', { id })).toMatchObject({ kept: 'shared', isTrusted: false })
  await expect(engine.call('projects.configure', { id, values, private: true })).rejects.toMatchObject({
    kind: 'conflict',
  })

  world.git(repository, 'rm', '--quiet', 'web/muster.json')
  const shared = await engine.call('projects.configure', { id, values: {}, private: false })
  expect(shared).toMatchObject({ kept: 'shared', isTrusted: true, config: { ...values, run: 'go run .' } })
  expect(readdirSync(world.path('data/projects', id))).toEqual([])
})

test.for<Mode>(process.env.MUSTER_TEST_FULL ? ['terminal', 'chat'] : ['terminal'])(
  'Claude Code in a %s cannot move to a worktree of its own, where the review would miss its work',
  { tags: ['posix'] },
  async (mode, { world, model }) => {
    const repository = world.repository()
    installClaude(world, model, [repository])
    const args = ['--permission-mode', 'acceptEdits', '--disallowedTools', 'WebFetch']
    world.settings({ providers: { claude: { args } } })
    model.scripts.set('Move', () => ({
      text: 'Moving.',
      call: { name: 'EnterWorktree', input: { name: 'aside' } },
    }))
    const engine = await TestEngine.start(world)
    const task = await engine.task(repository)
    const id = await engine.session({ provider: 'claude', mode, taskId: task.id, prompt: 'Move' })
    await engine.reaches(id, { outcome: 'done' })
    await engine.call('sessions.prompt', { id, text: '[[shell touch written]]' })

    await expect.poll(() => engine.latest(task)?.changes?.files).toBe(1)
    expect(existsSync(`${task.path}/written`)).toBe(true)
    expect(world.git(repository, 'worktree', 'list')).not.toContain('aside')
    expect(model.turns[0]?.body.tools.map(({ name }: { name: string }) => name)).not.toContain('WebFetch')
    await engine.stop()
  },
)
