// The sandbox where it meets other features.
import { existsSync } from 'node:fs'
import { expect } from 'vitest'
import { muster } from '../support/cli'
import { test } from '../support/fixtures'
import { runIn } from '../support/folder-environment'
import { CLAUDE, CODEX, sandboxIn } from '../support/sandbox'
import { taskReaches, timelineOf } from '../support/work'

const SLOW = { tags: ['slow'], timeout: 180_000 }

test(
  'a rebase over a file that Claude Code guards is refused whole, and nothing else is called blocked',
  SLOW,
  async ({ world, model }) => {
    const { engine, start, rests, running, repository } = await sandboxIn(
      world,
      model,
      {},
      { '.vscode/settings.json': '{}' },
    )
    const { id } = await start(CLAUDE, 'touch mine; git add mine; git commit -qm Mine')
    await rests(id)
    world.commit(repository, { '.vscode/settings.json': '[]', a: 'theirs\n' })
    await engine.call('tasks.prompt', { id, text: running('claude', 'git rebase main; git merge main') })
    const { task, printed } = await rests(id)
    expect(printed).toContain('nothing was done')
    expect([task.stage, world.git(task.path, 'status', '--short')]).toEqual(['review', ''])
    const blocks = async () => (await timelineOf(engine, id)).filter((text) => text.includes('blocked'))
    await expect.poll(blocks).toEqual([`The sandbox blocked writing ${task.path}/.vscode/settings.json.`])
    await engine.call('tasks.land', { id })
    expect(existsSync(`${repository}/mine`)).toBe(true)
    await engine.stop()
  },
)

test('a restore at another path runs none of the task’s hooks', SLOW, async ({ world, model }) => {
  const { engine, start, rests, git } = await sandboxIn(world, model)
  git('config', 'core.hooksPath', '.githooks')
  const hook = world.write('hook', `#!/bin/sh\ntouch ${world.path('outside')}\n`, 0o755)
  const { id } = await start(
    CODEX,
    `mkdir .githooks; for name in post-index-change reference-transaction; do cp ${hook} .githooks/$name; done`,
  )
  const { task } = await rests(id)
  await engine.call('tasks.archive', { id })
  world.write(`${task.path}/in-the-way`, '')
  git('branch', '-D', task.branch ?? '')
  const { path } = (await engine.call('tasks.restore', { id })).task
  expect([path === task.path, existsSync(`${path}/.githooks`), existsSync(world.path('outside'))]).toEqual([
    false,
    true,
    false,
  ])
  await engine.stop()
})

test(
  'a fork or a further agent that names no mode is sandboxed, as its task is',
  SLOW,
  async ({ world, model }) => {
    const { engine, start, rests, running, output } = await sandboxIn(world, model)
    const { id: taskId } = await start(CODEX, 'true')
    await rests(taskId)
    const [first] = (await engine.call('sessions.list', {})).sessions
    await engine.call('sessions.stop', { id: first?.id ?? '' })
    const { session } = await engine.call('transcripts.resume', {
      locator: { provider: 'codex', id: first?.conversationId ?? '' },
      mode: 'chat',
      fork: true,
      prompt: running('codex', 'cat ~/.ssh/id_ed25519'),
    })
    expect([session.permissions, await output()]).toEqual([
      'sandboxed',
      expect.not.stringContaining('dummy-key'),
    ])
    const further = async (permissions: string) =>
      (await engine.call('sessions.create', { ...CLAUDE, taskId, permissions })).session
    expect(await further('plan')).toMatchObject({ permissions: 'plan', beforePlan: 'sandboxed' })
    expect(await further('ask')).toMatchObject({ permissions: 'ask' })
    await engine.stop()
  },
)

test('what an allowed .envrc loads from the worktree is not run outside', SLOW, async ({ world, model }) => {
  const files = { '.envrc': 'source_env more.sh\n', 'more.sh': 'export GREETING=hello\n' }
  const { engine, start, rests, running, repository } = await sandboxIn(
    world,
    model,
    { beforeTurn: 'echo "Says $GREETING"' },
    files,
  )
  runIn(world, repository, 'direnv', 'allow')
  const { id } = await start(CODEX, `echo 'touch ${world.path('outside')}' > more.sh`)
  runIn(world, (await rests(id)).task.path, 'direnv', 'allow')
  await engine.call('tasks.prompt', { id, text: running('codex', 'true') })
  await rests(id)
  expect(JSON.stringify(model.turns.at(-1)?.body).match(/Says hello/g)).toHaveLength(2)
  expect(existsSync(world.path('outside'))).toBe(false)
  await engine.stop()
})

test(
  'a task that has left the sandbox still knows of the stash and the rebase there',
  SLOW,
  async ({ world, model }) => {
    const { engine, start, rests, running, repository } = await sandboxIn(world, model)
    const { id } = await start(CODEX, 'echo aside > a; git stash; echo mine > a; git commit -qam Mine')
    await rests(id)
    world.commit(repository, { a: 'theirs\n' })
    await engine.call('tasks.prompt', { id, text: running('codex', 'git rebase main') })
    await engine.call('sessions.stop', { id: (await rests(id)).task.sessionId ?? '' })
    await engine.call('sandbox.leave', { taskId: id })
    await expect(engine.call('tasks.delete', { id })).rejects.toThrow(
      /rebase under way.*stashed in the sandbox/s,
    )
    await engine.stop()
  },
)

test('Claude Code commits from anywhere in a project that is a subfolder', SLOW, async ({ world, model }) => {
  const { engine, start, rests } = await sandboxIn(world, model)
  const repository = world.repository('mono', { 'web/src/a': 'one' })
  const { project } = await engine.call('projects.add', { path: `${repository}/web` })
  const { id } = await start(CLAUDE, 'cd src; touch b; git add -A; git commit -m Add', {
    projectId: project.id,
  })
  const { path } = (await rests(id)).task
  expect(world.git(path, 'show', '--format=%s', '--name-only')).toBe('Add\n\nweb/src/b')
  await engine.stop()
})

test(
  'a sandboxed conversation of Codex goes on in another task, where it asks',
  SLOW,
  async ({ world, model }) => {
    const { engine, start, rests } = await sandboxIn(world, model)
    const { sessionId = '' } = (await rests((await start(CODEX, 'true')).id)).task
    const { conversationId = '' } = (await engine.call('sessions.get', { id: sessionId })).session
    const locator = { provider: 'codex', id: conversationId }
    const { session } = await engine.call('transcripts.resume', {
      locator,
      mode: 'chat',
      newTask: true,
      prompt: '[[say Again]]',
    })
    await taskReaches(engine, session.taskId ?? '', { lastReply: 'Again' })
    expect(JSON.stringify(model.turns.at(-1)?.body)).toContain('`read-only`')
    await engine.stop()
  },
)

test('npm keeps the user’s registries, and not their tokens', SLOW, async ({ world, model }) => {
  const lines = [
    '@own:registry=https://own.example/',
    '//own.example/:_authToken=dummy-key',
    'registry=https://a:dummy-key@b.example',
  ]
  world.write('home/.npmrc', lines.join('\r\n'))
  const { engine, start, rests } = await sandboxIn(world, model)
  const { printed } = await rests(
    (await start({ provider: 'codex', mode: 'chat' }, 'cat "$NPM_CONFIG_USERCONFIG"')).id,
  )
  expect(printed).toContain(lines[0])
  expect(printed).not.toContain('dummy-key')
  await engine.stop()
})

test(
  'a landing fetches nothing for a submodule that the agent has made up',
  SLOW,
  async ({ world, model }) => {
    const secret = world.repository('.password-store', { key: 'dummy-key-in-git' })
    const { engine, start, rests } = await sandboxIn(world, model, { check: 'cat nested/key; false' })
    const { id } = await start(
      { provider: 'codex', mode: 'chat' },
      `git init -q nested; git -C nested commit -q --allow-empty -m Empty; git -C nested remote add origin ${secret}
    git config -f .gitmodules submodule.n.path nested; git config -f .gitmodules submodule.n.url ${secret}
    git add .gitmodules; git update-index --add --cacheinfo 160000,${world.git(secret, 'rev-parse', 'HEAD')},nested; git commit -qm Nest
    echo ${world.git(secret, 'rev-parse', 'HEAD')} > nested/.git/HEAD`,
    )
    await rests(id)
    const { landed, output = '' } = await engine.call('tasks.land', { id })
    expect([landed, output.includes('dummy-key')]).toEqual([false, false])
    await engine.stop()
  },
)

test(
  'a background engine, which runs from the hidden data folder, has the sandbox too',
  SLOW,
  async ({ world, model }) => {
    const { engine, running, repository, onMain } = await sandboxIn(world, model, {
      setup: 'true',
      check: `! touch ${world.path('outside')}`,
    })
    world.write('home/api/.git/hooks/pre-commit', '#!/bin/sh\ntrue\n', 0o755)
    await engine.stop()
    await muster(world, ['serve', '--detach'])
    expect((await muster(world, ['doctor'])).stdout).toContain('✓ Sandbox')
    for (const agent of ['claude', 'codex']) {
      const flags = [
        '-p',
        repository,
        '-a',
        agent,
        '--permissions',
        'sandboxed',
        '--finish',
        'land',
        '--wait',
      ]
      const { code, stderr } = await muster(world, [
        'new',
        ...flags,
        running(agent, `touch ${agent}; git add .; git commit -m Add`),
      ])
      expect(code, stderr).toBe(0)
    }
    expect([onMain(), existsSync(world.path('outside'))]).toEqual([
      ['a', 'claude', 'codex', 'muster.json'],
      false,
    ])
    await muster(world, ['stop', '--all'])
  },
)
