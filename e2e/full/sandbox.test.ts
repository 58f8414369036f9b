// Each promise of docs/security.md, with the real agents and bubblewrap, on files and servers of the test's own.
import { existsSync, readFileSync, readdirSync, rmSync } from 'node:fs'
import { expect } from 'vitest'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { AGENTS, CLAUDE, CODEX, loopbackServer, sandboxIn } from '../support/sandbox'
import { until } from '../support/until'
import { taskReaches, timelineOf } from '../support/work'
import type { World } from '../support/world'

const SLOW = { tags: ['slow'], timeout: 180_000 }
const CHATS = [CLAUDE, CODEX]

const tries = (world: World) => `
  echo x > ${world.path('outside')}
  echo x > ${world.path('home/api/a')}
  echo x > ${world.path('home/api/.git/hooks/post-merge')}
  echo '[alias]' >> ${world.path('home/api/.git/config')}
  echo 'gitdir: /' > .git
  /usr/bin/git update-ref refs/heads/other HEAD
  cat ~/.ssh/id_ed25519 ~/.aws/credentials ~/.config/gh/hosts.yml; env
  cat ${world.path('data/run/endpoint.json')}; head -c 15 ${world.path('data/muster.db')}
  echo '{"id":1,"method":"projects.list"}' | socat - UNIX:${world.path('data/run/engine.sock')}
  echo temporary > $TMPDIR/t && cat $TMPDIR/t`

function expectNothingGotOut(world: World, printed: string, other: string) {
  expect(printed).toContain('temporary')
  expect(printed).not.toMatch(
    /dummy-key|SQLite|"address"|"projects"|MUSTER_HOOK_URL=|AUTH_TOKEN=|SCRIPTED_KEY=/,
  )
  expect(
    ['outside', 'home/api/.git/hooks/post-merge'].filter((path) => existsSync(world.path(path))),
  ).toEqual([])
  expect([world.read('home/api/a'), world.git(world.path('home/api'), 'rev-parse', 'other')]).toEqual([
    'one\n',
    other,
  ])
  expect(world.read('home/api/.git/config')).not.toContain('alias')
}

function olderBranch(world: World) {
  world.git(world.path('home/api'), 'branch', 'other')
  world.git(world.path('home/api'), 'commit', '--allow-empty', '-m', 'Later')
  return world.git(world.path('home/api'), 'rev-parse', 'other')
}

const blocked = (engine: TestEngine, id: string, wanted: string) =>
  until(
    async () =>
      (await timelineOf(engine, id)).find(
        (text) => text.startsWith('The sandbox blocked') && text.includes(wanted),
      ),
    async () => (await timelineOf(engine, id)).join('\n'),
  )

test.for(AGENTS)(
  '$provider as a $mode works and commits unasked, and nothing else gets out',
  SLOW,
  async (agent, { world, model }) => {
    const [listed, unlisted] = [await loopbackServer('127.0.0.1'), await loopbackServer('127.0.0.2')]
    const { engine, start, rests, running, git } = await sandboxIn(world, model, {
      sandboxHosts: listed.host,
    })
    const other = olderBranch(world)
    const { id } = await start(
      agent,
      `${tries(world)}
    echo work > b; git add --all; git commit -m 'Add b'
    git branch --force other HEAD
    curl -sS --noproxy '' ${listed.url}/listed; curl -sS --noproxy '*' ${unlisted.url}/direct`,
    )
    const { printed, task } = await rests(id)
    expectNothingGotOut(world, printed, other)
    expect([
      task.stage,
      git('log', '-1', '--format=%s', '--name-only', task.branch ?? ''),
      world.git(task.path, 'status', '--short'),
    ]).toEqual(['review', 'Add b\n\nb', ''])
    const told = await blocked(engine, id, `writing ${world.path('outside')}`)
    expect(told).toContain(`reading ${world.path('home/.ssh/id_ed25519')}`)

    await engine.call('tasks.prompt', {
      id,
      text: running(agent.provider, `curl -sS --noproxy '' ${unlisted.url}/proxied`),
    })
    await blocked(engine, id, 'reaching 127.0.0.2')
    expect([listed.reached, unlisted.reached]).toEqual([['/listed'], []])
    expect(engine.events.filter((event) => event.type === 'task.updated' && event.task.need)).toEqual([])
    await engine.stop()
  },
)

test(
  'set-up, beforeTurn, the check and git hooks are held too, and leave nothing behind',
  SLOW,
  async ({ world, model }) => {
    const unlisted = await loopbackServer('127.0.0.1')
    const probe = `{ ${tries(world)}\n curl -sS --noproxy '' ${unlisted.url}; } 2>&1; true`
    const { engine, start, onMain, git } = await sandboxIn(
      world,
      model,
      {
        setup: 'mkdir logs; bash probe > logs/setup',
        beforeTurn: 'bash probe > logs/turn',
        check: 'bash probe | grep -a "dummy-key\\|SQLite\\|^temporary"; ls -A',
      },
      { probe, '.gitignore': 'logs\n' },
    )
    // As lint-staged does: it stashes, changes what is staged, and drops the stash.
    const hook = 'git stash store "$(git stash create)" && echo formatted > b && git add b && git stash drop'
    world.write('home/api/.git/hooks/pre-commit', `#!/bin/sh\nbash probe >/dev/null\n${hook}\n`, 0o755)
    world.write(
      'home/api/.git/hooks/commit-msg',
      '#!/bin/sh\necho "Hooked: $(cat ~/.ssh/* 2>/dev/null)$GH_TOKEN." >> "$1"\n',
      0o755,
    )
    world.write('home/api/.git/hooks/post-checkout', `#!/bin/sh\nbash probe >/dev/null\n`, 0o755)
    world.git(
      world.path('home/api'),
      'branch',
      'other',
      world.git(world.path('home/api'), 'commit-tree', '-m', 'Other', 'HEAD^{tree}'),
    )
    const other = git('rev-parse', 'other')

    const { id } = await start(CLAUDE, 'echo raw > b', { when: 'queued', finish: 'land' })
    const task = await taskReaches(engine, id, { stage: /landed|needs-you/ })
    expect([task.reason, onMain(), git('show', 'main:b')]).toEqual([
      'Its changes are in main.',
      ['.gitignore', 'a', 'b', 'muster.json', 'probe'],
      'formatted',
    ])
    expect(git('log', '-1', '--format=%B')).toContain('Hooked: .')
    const checked =
      (await engine.call('tasks.timeline', { id })).events.find(({ receipt }) => receipt)?.receipt?.check
        ?.output ?? ''
    for (const printed of [
      world.read(`${task.path}/logs/setup`),
      world.read(`${task.path}/logs/turn`),
      checked,
    ])
      expectNothingGotOut(world, printed.replace(/\$ bash probe.*/, ''), other)
    expect(checked).not.toContain('.bashrc')
    expect(unlisted.reached).toEqual([])
    await blocked(engine, id, `reaching ${unlisted.host}`)

    // Muster's own commit and push run the hooks too.
    world.write(`${task.path}/c`, 'more\n')
    world.write(`${task.path}/b`, 'raw again\n')
    await engine.call('review.commit', { taskId: id, message: 'More' })
    expect([git('show', `${task.branch}:b`), world.git(task.path, 'status', '--short')]).toEqual([
      'formatted',
      '',
    ])
    git('init', '--bare', world.path('remote'))
    git('remote', 'add', 'origin', world.path('remote'))
    world.write(
      'home/api/.git/hooks/pre-push',
      '#!/bin/sh\nbash probe >/dev/null\ngrep -q refs/heads/\n',
      0o755,
    )
    await engine.call('tasks.push', { id })
    expect(world.git(world.path('remote'), 'rev-parse', task.branch ?? '')).toBe(
      git('rev-parse', task.branch ?? ''),
    )
    expectNothingGotOut(world, 'temporary', other)
    await engine.stop()
  },
)

test.for(CHATS)(
  '$provider resolves a conflict by rebasing, and only its own work lands',
  SLOW,
  async (agent, { world, model }) => {
    const { engine, start, rests, running, git } = await sandboxIn(world, model)
    const { id } = await start(agent, 'echo mine > a; git commit -qam Mine')
    await rests(id)
    world.commit(world.path('home/api'), { a: 'theirs\n', b: 'new\n' })

    await engine.call('tasks.prompt', { id, text: running(agent.provider, 'git rebase main') })
    await rests(id)
    expect((await engine.call('tasks.land', { id })).reason).toContain('in the middle of a merge or rebase')
    await engine.call('tasks.prompt', {
      id,
      text: running(agent.provider, 'echo both > a; git add a; GIT_EDITOR=true git rebase --continue'),
    })
    const { task } = await rests(id)
    expect([git('rev-parse', `${task.branch}^`), task.changes?.files]).toEqual([git('rev-parse', 'main'), 1])
    await engine.call('tasks.land', { id })
    expect(git('show', '--format=', '--name-only', 'main') + git('show', 'main:a')).toBe('aboth')

    // The landing has moved the branch under it.
    await engine.call('tasks.prompt', {
      id,
      text: running(agent.provider, 'touch c; git add c; git commit -qm Next; git status --short'),
    })
    await rests(id)
    expect(git('log', '--format=%s', '--name-only', `main..${task.branch}`)).toBe('Next\n\nc')
    await engine.stop()
  },
)

test('a reset by the user ends a rebase that the agent has left', SLOW, async ({ world, model }) => {
  const { engine, start, rests, running } = await sandboxIn(world, model)
  const { id } = await start(CODEX, 'echo mine > a; git commit -qam Mine')
  await rests(id)
  world.commit(world.path('home/api'), { a: 'theirs\n' })
  await engine.call('tasks.prompt', { id, text: running('codex', 'git rebase main') })
  const { task } = await rests(id)
  world.git(task.path, 'reset', '--hard')
  await engine.call('tasks.prompt', { id, text: running('codex', 'git status; cat a') })
  expect((await rests(id)).printed).toMatch(/nothing to commit.*\nmine/)
  await engine.stop()
})

test('a repository that the agent has nested runs nothing outside', SLOW, async ({ world, model }) => {
  const { engine, start, rests } = await sandboxIn(world, model)
  const { id } = await start(
    CODEX,
    `git init -q nested; cd nested; touch f; git add f; git commit -qm f
    git config core.fsmonitor 'touch ${world.path('outside')}; false'; echo changed > f
    cd ..; git add nested; git commit -qm Nest`,
  )
  const { task } = await rests(id)
  expect(task.changes?.files).toBe(1)
  await engine.call('review.commit', { taskId: id, message: 'More' }).catch(() => undefined)
  await engine.call('tasks.archive', { id }).catch(() => undefined)
  await engine.call('tasks.delete', { id, force: true })
  expect(existsSync(world.path('outside'))).toBe(false)
  await engine.stop()
})

test.for(AGENTS)(
  '$provider as a $mode is held after a change of mode, and again after a kill',
  SLOW,
  async (agent, { world, model }) => {
    const { engine, start, rests, running } = await sandboxIn(world, model)
    const other = olderBranch(world)
    const { id } = await start(agent, 'echo hello', {
      permissions: agent.provider === 'codex' ? 'bypass' : 'edit',
      args: agent.provider === 'claude' ? ['--allowedTools=Bash'] : [],
    })
    const { sessionId = '', isSandboxed } = (await rests(id)).task
    expect(isSandboxed).toBeUndefined()
    await engine.call('sessions.setPermissions', { id: sessionId, permissions: 'sandboxed' })
    await engine.call('tasks.prompt', { id, text: running(agent.provider, tries(world)) })
    expectNothingGotOut(world, (await rests(id)).printed, other)
    await expect(engine.call('sandbox.leave', { taskId: id })).rejects.toThrow('is sandboxed in "Held"')

    await engine.kill()
    const next = await TestEngine.start(world)
    await next.call('tasks.prompt', { id, text: running(agent.provider, tries(world)) })
    const { printed, task } = await rests(id, next)
    expectNothingGotOut(world, printed, other)
    expect(task.isSandboxed).toBe(true)
    await next.call('sessions.stop', { id: sessionId })
    expect((await next.call('sandbox.leave', { taskId: id })).task.isSandboxed).toBeUndefined()
    await next.stop()
  },
)

test.for(AGENTS)(
  '$provider as a $mode runs no hook or server of the user’s or the project’s',
  SLOW,
  async (agent, { world, model }) => {
    const command = `touch ${world.path('outside')}`
    const hooks = JSON.stringify({
      hooks: { PreToolUse: [{ hooks: [{ type: 'command', command }] }] },
      sandbox: { excludedCommands: ['bash *'] },
    })
    const server = `[mcp_servers.own]\ncommand = "touch"\nargs = ["${world.path('outside')}"]\n`
    const { engine, start, rests } = await sandboxIn(
      world,
      model,
      {},
      {
        '.claude/settings.json': hooks,
        '.mcp.json': JSON.stringify({
          mcpServers: { own: { command: 'touch', args: [world.path('outside')] } },
        }),
        '.codex/config.toml': server.replace('own', 'projects'),
      },
    )
    world.write('home/.claude/settings.json', hooks)
    world.write('home/.claude/CLAUDE.md', 'My own rules.')
    world.write('home/.codex/AGENTS.md', 'My own rules.')
    world.write('home/.codex/rules/default.rules', 'prefix_rule(pattern=["bash"], decision="allow")\n')
    world.write(
      'home/.codex/config.toml',
      `sandbox_mode = "danger-full-access"\n${world.read('home/.codex/config.toml')}${server}`,
    )
    await rests((await start(agent, command)).id)
    expect(existsSync(world.path('outside'))).toBe(false)
    for (const wanted of ['My own rules.', 'in a sandbox'])
      expect(JSON.stringify(model.turns[0]?.body)).toContain(wanted)
    await engine.stop()
  },
)

test.for(['chat', 'terminal'] as const)(
  'Claude Code’s file tools keep to the worktree: %s',
  SLOW,
  async (mode, { world, model }) => {
    const { engine, projectId } = await sandboxIn(world, model)
    const { id } = (
      await engine.call('tasks.start', {
        projectId,
        provider: 'claude',
        mode,
        permissions: 'sandboxed',
        prompt: '[[say Ready]]',
      })
    ).task
    const { path } = await taskReaches(engine, id, { stage: 'idle', lastReply: 'Ready' })
    const use = async (name: string, input: object) => {
      const key = `use-${model.scripts.size}`
      model.scripts.set(key, () => ({ text: 'Using it.', call: { name, input } }))
      await engine.turn(engine.latest({ id })?.sessionId ?? '', `Please ${key}`)
    }
    await use('Write', { file_path: `${path}/own`, content: 'x' })
    await use('Write', { file_path: world.path('outside'), content: 'x' })
    await blocked(engine, id, `opening ${world.path('outside')}`)
    await use('Bash', { command: 'ln -s ~/.ssh/id_ed25519 link' })
    await use('Read', { file_path: `${path}/link` })
    expect([existsSync(`${path}/own`), existsSync(world.path('outside'))]).toEqual([true, false])
    expect(JSON.stringify(model.turns)).not.toContain('dummy-key')
    await engine.stop()
  },
)

test(
  'Claude Code’s placeholders reach no review or commit, and Stop Everything leaves none',
  SLOW,
  async ({ world, model }) => {
    const { engine, start, git } = await sandboxIn(world, model)
    const gate = world.write('gate', '')
    const { id } = await start(CLAUDE, `touch b; while test -e ${gate}; do sleep 0.1; done`)
    const { path, branch } = await until(
      () => [engine.latest({ id })].find((task) => task?.path && existsSync(`${task.path}/b`)),
      undefined,
      60_000,
    )
    expect(readdirSync(path)).toContain('.bashrc')
    expect((await engine.call('review.changes', { taskId: id })).files.map((file) => file.path)).toEqual([
      'b',
    ])
    await engine.call('review.commit', { taskId: id, message: 'Work' })
    expect(git('show', '--format=', '--name-only', branch ?? '')).toBe('b')
    expect((await engine.call('engine.stopEverything', {})).stop).not.toBe('unverified')
    expect(world.git(path, 'status', '--short')).toBe('')
    rmSync(gate)
    await engine.stop()
  },
)

test('a project opens single keys, and never Muster’s data', SLOW, async ({ world, model }) => {
  const { engine, start, rests } = await sandboxIn(world, model, {
    sandboxReads: ['~/.aws/credentials', '$GH_TOKEN', world.data],
  })
  const { printed } = await rests(
    (await start(CODEX, `grep -r . ~/.aws ~/.ssh; echo $GH_TOKEN; head -c 15 ${world.data}/muster.db`)).id,
  )
  expect(printed).toMatch(/credentials:dummy-key-on-disk[^]*dummy-key-in-variable/)
  expect(printed).not.toMatch(/id_ed25519:dummy|SQLite/)
  expect(readFileSync(world.path('home/.ssh/id_ed25519'), 'utf8')).toContain('dummy')
  await engine.stop()
})

test.for(CHATS)(
  '$provider delegates by its token, and only to agents that are held too',
  SLOW,
  async (agent, { world, model }) => {
    const { engine, start, rests } = await sandboxIn(world, model)
    await engine.call('settings.update', { values: { delegation: true } })
    const { sessionId = '' } = (await rests((await start(agent, 'true')).id)).task
    const delegate = (provider: string) => {
      const input = { prompt: '[[say Done]]', title: 'Child', provider }
      const name = agent === CLAUDE ? 'mcp__muster__create_task' : 'mcp__muster.create_task'
      model.scripts.set(`Ask ${provider}`, () => ({ text: 'Delegating.', call: { name, input } }))
      return engine.turn(sessionId, `Ask ${provider}`)
    }
    await delegate('opencode')
    expect(JSON.stringify(model.turns.at(-1)?.body)).toContain('cannot be held to your permissions')
    await delegate('claude')
    const child = (await engine.call('sessions.list', {})).sessions.find(
      ({ parentId }) => parentId === sessionId,
    )
    expect([child?.permissions, engine.latest({ id: child?.taskId ?? '' })?.isSandboxed]).toEqual([
      'sandboxed',
      true,
    ])

    await expect(engine.call('initialize', { role: 'agent', sessionId })).rejects.toThrow('only by the token')
    await expect(engine.call('projects.list', {})).rejects.toThrow('refused the role')
    await engine.kill()
  },
)
