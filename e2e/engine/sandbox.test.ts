// What is refused, and why. e2e/full/sandbox.test.ts has the sandbox at work.
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs'
import { expect } from 'vitest'
import { installStub } from '../support/agents'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { projectIn } from '../support/projects'
import { sandboxIn } from '../support/sandbox'
import { taskReaches } from '../support/work'

const LINUX = { tags: ['linux'] }
const held = { permissions: 'sandboxed', prompt: '[[say Hello]]' }

test(
  'the mode is refused where it would not hold, before anything is made',
  LINUX,
  async ({ world, model }) => {
    installStub(world, model)
    const { engine, projectId } = await sandboxIn(world, model)
    const start = (more: object) =>
      engine.call('tasks.start', { projectId, provider: 'claude', ...held, ...more })
    await expect(start({ provider: 'stub' })).rejects.toThrow('Stub has no sandbox')
    await expect(start({ inPlace: true })).rejects.toThrow('a git worktree of its own')
    await expect(engine.session({ provider: 'claude', cwd: world.home, ...held })).rejects.toThrow(
      'a git worktree of its own',
    )
    await engine.call('settings.update', {
      values: { providers: { codex: { path: world.script('old', 'echo 0.150.0') } } },
    })
    await expect(start({ provider: 'codex' })).rejects.toThrow('Codex 0.150.0 cannot be sandboxed')
    expect((await engine.call('tasks.list', {})).tasks).toEqual([])

    const { task } = await start({ args: ['--add-dir', '/'] })
    await taskReaches(engine, task.id, { stage: 'needs-you', reason: /cannot be sandboxed with --add-dir/ })
    expect(model.turns).toEqual([])
    await engine.stop()
  },
)

test('a missing program is named, and is noticed once it is installed', LINUX, async ({ world }) => {
  mkdirSync(world.path('most'))
  for (const name of readdirSync('/usr/bin').filter((one) => one !== 'bwrap'))
    symlinkSync(`/usr/bin/${name}`, world.path('most', name))
  world.env.PATH = `${world.bin}:${world.path('most')}`
  world.write('home/.bash_profile', `PATH=${world.env.PATH}\n`)
  world.script('claude', 'echo 9.0.0')
  const engine = await TestEngine.start(world)
  const { projectId } = await projectIn(engine, world, {
    'web/package.json': '{}',
    'muster.json': '{"sandboxHosts": "A.example"}',
  })
  expect(await engine.call('sandbox.status', { projectId })).toEqual({
    problem: 'The sandbox needs bubblewrap.',
    fix: 'Install it, as with: sudo apt install bubblewrap',
    hosts: ['a.example'],
    proposedHosts: ['registry.npmjs.org'],
  })
  await expect(
    engine.call('tasks.start', { projectId, provider: 'claude', when: 'queued', ...held }),
  ).rejects.toThrow('needs bubblewrap')

  world.script('bwrap', 'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1')
  expect(await engine.call('sandbox.status', {})).toMatchObject({
    problem: expect.stringContaining('uid map'),
    fix: expect.stringContaining('user namespaces'),
  })
  world.script('bwrap', 'exec /usr/bin/bwrap "$@"')
  expect((await engine.call('sandbox.status', {})).problem).toBeUndefined()
  await engine.stop()
})

test('a connection whose token was not issued may do nothing', async ({ world }) => {
  const engine = await TestEngine.start(world)
  const token = `${await engine.shell()}.${'0'.repeat(64)}`
  await expect(engine.call('initialize', { role: 'owner', token })).rejects.toThrow(
    'did not issue that token',
  )
  await engine.call('initialize', { role: 'owner' })
  await expect(engine.call('projects.list', {})).rejects.toThrow('refused the role')
  await engine.kill()
})
