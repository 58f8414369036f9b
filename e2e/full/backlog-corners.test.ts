// Where the backlog meets what the user does meanwhile.
import { existsSync, globSync, rmSync } from 'node:fs'
import { expect } from 'vitest'
import { installClaude, installCodex } from '../support/agents'
import { backlogIn } from '../support/backlog'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import type { ModelServer } from '../support/model-server'
import { projectIn } from '../support/projects'
import { until } from '../support/until'
import { stagesOf, taskReaches, timelineOf } from '../support/work'
import type { World } from '../support/world'

const SLOW = { tags: ['slow', 'posix'], timeout: 180_000 }

/** A command that waits until the gate is opened. */
function gateIn(world: World, name = 'gate') {
  const path = world.write(name, '')
  return { wait: `while test -e ${path}; do sleep 0.1; done`, open: () => rmSync(path) }
}

const landingReaches = (engine: TestEngine, task: { id: string }, state: string) =>
  until(() => engine.latest(task)?.landing?.state === state, undefined, 60_000)
const agentOf = (engine: TestEngine, task: { id: string }) => engine.latest(task)?.sessionId ?? ''
const hasWritten = (engine: TestEngine, task: { id: string }, name: string) =>
  until(() => engine.latest(task)?.path && existsSync(`${engine.latest(task)?.path}/${name}`))

test(
  'a turn that begins during an unattended landing decides whether the task lands',
  SLOW,
  async ({ world, model }) => {
    const gate = gateIn(world)
    const { engine, queue, onMain, git } = await backlogIn(world, model, 3, { check: gate.wait })
    const extended = await queue('Extended', '[[shell touch first]]')
    await landingReaches(engine, extended, 'checking')
    const [spoilt, asked] = [
      await queue('Spoilt', '[[shell touch whole]]'),
      await queue('Asked', '[[shell touch asked]]'),
    ]
    for (const task of [spoilt, asked]) await landingReaches(engine, task, 'queued')

    await engine.call('tasks.prompt', { id: spoilt.id, text: '[[hold]]' })
    await until(() => model.holding === 1)
    world.write(`${engine.latest(spoilt)?.path}/half`, '')
    await engine.call('sessions.interrupt', { id: agentOf(engine, spoilt) })
    await engine.turn(agentOf(engine, asked), '[[say Because]]')
    await engine.turn(agentOf(engine, extended), '[[shell touch second]]')
    gate.open()

    for (const { id } of [extended, asked]) await taskReaches(engine, id, { stage: 'landed' })
    await taskReaches(engine, spoilt.id, { stage: 'review' })
    expect([onMain(), git('rev-list', '--count', 'main'), stagesOf(engine, extended.id)]).toEqual([
      ['a', 'asked', 'first', 'muster.json', 'second'],
      '3',
      ['backlog', 'working', 'landed'],
    ])
    await engine.stop()
  },
)

test.for(['running', 'killed'])(
  'a rewind during an unattended landing lands nothing until a later turn has ended well: %s',
  SLOW,
  async (fate, { world, model }) => {
    const gate = gateIn(world)
    const { engine: first, queue, onMain } = await backlogIn(world, model, 1, { check: gate.wait })
    const task = await queue('Rewound', '[[hold]]')
    await until(() => model.holding === 1)
    world.write(`${first.latest(task)?.path}/half`, '')
    await first.call('sessions.interrupt', { id: agentOf(first, task) })
    await taskReaches(first, task.id, { stage: 'review' })
    await first.turn(agentOf(first, task), '[[shell mv half whole]]')
    await landingReaches(first, task, 'checking')

    const { checkpoints } = await first.call('checkpoints.list', { taskId: task.id })
    const [halfway] = checkpoints.filter(({ kind }) => kind === 'before-turn').toSorted((a, b) => b.at - a.at)
    await first.call('checkpoints.restore', { id: halfway.id })
    if (fate === 'killed') await first.kill()
    const engine = fate === 'killed' ? await TestEngine.start(world) : first
    gate.open()
    await taskReaches(engine, task.id, { need: 'failed-landing', reason: /files were rewound/ })
    expect(onMain()).toEqual(['a', 'muster.json'])

    await engine.call('tasks.prompt', { id: task.id, text: '[[shell mv half better]]' })
    await taskReaches(engine, task.id, { stage: 'landed' })
    expect(onMain()).toEqual(['a', 'better', 'muster.json'])
    await engine.stop()
  },
)

test(
  'an unattended landing outlasts Stop Everything and a kill, and waits for Continue',
  SLOW,
  async ({ world, model }) => {
    const gate = gateIn(world)
    const { engine: first, queue, onMain } = await backlogIn(world, model, 1, { check: gate.wait })
    const one = await queue('One', '[[shell touch one]]')
    const two = await queue('Two', '[[shell cp one two]]', { after: [one.id] })
    await landingReaches(first, one, 'checking')
    await first.call('engine.stopEverything', {})
    await first.kill()
    gate.open()

    const engine = await TestEngine.start(world)
    await engine.call('backlog.resume', {})
    await taskReaches(engine, two.id, { reason: 'It waits for "One", which needs you.' })
    expect(onMain()).toEqual(['a', 'muster.json'])
    await engine.call('tasks.continue', { id: one.id })
    await taskReaches(engine, two.id, { stage: 'landed' })
    expect(onMain()).toEqual(['a', 'muster.json', 'one', 'two'])
    await engine.stop()
  },
)

test('a landing or a finish that the user calls off does not come back', SLOW, async ({ world, model }) => {
  const { engine, queue, onMain } = await backlogIn(world, model, 3)
  const gate = gateIn(world)
  model.scripts.set('could not land', (dialect, body) => ({
    text: 'Fixing.',
    call: dialect.shell(`mv bad good; ${gate.wait}`, body),
  }))
  const cancelled = await queue('Cancelled', '[[shell touch bad]]')
  const changed = await queue('Changed', '[[shell touch bad]]')
  const unfinished = await queue('Unfinished', `[[shell touch good; ${gate.wait}]]`)
  for (const task of [cancelled, changed, unfinished]) await hasWritten(engine, task, 'good')
  await engine.call('tasks.cancelLanding', { id: cancelled.id })
  await engine.call('tasks.update', { id: changed.id, finish: 'review' })
  await engine.call('workflows.cancel', { id: `finish ${unfinished.id}` })
  gate.open()

  for (const { id } of [cancelled, unfinished])
    await taskReaches(engine, id, { stage: 'review', finish: undefined })
  await taskReaches(engine, changed.id, { stage: 'review', reason: /its check has passed/ })
  expect(onMain()).toEqual(['a', 'muster.json'])
  await engine.stop()
})

test(
  'a deletion that is refused keeps the finish, and an archiving at the turn’s end is not held up by it',
  SLOW,
  async ({ world, model }) => {
    const { engine, queue } = await backlogIn(world, model)
    const gate = gateIn(world)
    const command = ['bash', '-c', `touch kept; ${gate.wait}`]
    const kept = await queue('Kept', '', { provider: undefined, mode: undefined, command })
    await hasWritten(engine, kept, 'kept')
    await expect(engine.call('tasks.delete', { id: kept.id })).rejects.toThrow('would lose')
    const draft = { text: 'typed', version: 'v', revision: 'r' }
    await engine.call('drafts.set', { taskId: kept.id, path: 'a', draft, replaces: [] })
    gate.open()
    await taskReaches(engine, kept.id, { stage: 'landed' })
    expect(await timelineOf(engine, kept.id)).toContain('Your unsaved edits to a are left out.')

    const archived = await queue('Archived', '[[shell touch archived]]')
    await until(async () => (await timelineOf(engine, archived.id)).includes('Stub finished a turn.'))
    expect((await engine.call('tasks.archive', { id: archived.id })).task.archived).toBe(true)
    expect((await engine.call('workflows.list', {})).workflows).toEqual([])
    await engine.stop()
  },
)

test(
  'a task that waits on a stack starts from where the stack has landed',
  SLOW,
  async ({ world, model }) => {
    const { engine, queue, task, onMain } = await backlogIn(world, model)
    const under = await task({ under: '' })
    const first = await queue('First', '[[shell touch first]]', { base: under.branch ?? '', when: 'held' })
    const second = await queue('Second', '[[shell cp first second]]', { after: [first.id] })
    expect(second.base).toBe(under.branch)
    await expect(engine.call('tasks.prompt', { id: first.id, text: 'x' })).rejects.toThrow('not started yet')
    await expect(engine.call('review.openInEditor', { taskId: first.id })).rejects.toThrow('not started yet')
    await under.land()
    await engine.call('tasks.delete', { id: under.id })
    await engine.call('tasks.update', { id: first.id, when: 'queued' })
    await taskReaches(engine, second.id, { stage: 'landed', base: 'main' })
    expect(onMain()).toEqual(['a', 'first', 'muster.json', 'second', 'under'])
    await engine.stop()
  },
)

test('Retry does not start a task whose dependency has been reverted', SLOW, async ({ world, model }) => {
  const { engine, queue, git } = await backlogIn(world, model)
  git('branch', 'gone')
  const one = await queue('One', '[[shell touch one]]')
  const two = await queue('Two', '[[shell touch two]]', { after: [one.id], base: 'gone' })
  await taskReaches(engine, two.id, { need: 'failed-start' })
  await engine.call('tasks.revert', { id: one.id })
  await until(() => engine.latest(two)?.dependencies?.[0]?.standing === 'reverted')
  await engine.call('tasks.continue', { id: two.id })
  const { reason, path } = await taskReaches(engine, two.id, { reason: /waits/ })
  expect([reason, path]).toEqual(['It could not start. It waits for "One" to land.', ''])
  await engine.stop()
})

async function claudeBacklog(world: World, model: ModelServer, { isSignedIn = true } = {}) {
  installClaude(world, model, [world.path('home', 'api')])
  world.write('home/.claude/settings.json', JSON.stringify({ permissions: { allow: ['Bash'] } }))
  if (!isSignedIn) delete world.env.ANTHROPIC_AUTH_TOKEN
  const engine = await TestEngine.start(world)
  const project = await projectIn(engine, world, { 'muster.json': '{"check": "test ! -e bad"}' })
  await engine.call('settings.update', { values: { maxWorking: 1 } })
  const asked = { projectId: project.projectId, provider: 'claude', when: 'queued', finish: 'land' } as const
  const queue = async (prompt: string, mode: 'chat' | 'terminal' = 'terminal') =>
    (await engine.call('tasks.start', { ...asked, prompt, mode })).task
  return { ...project, engine, queue }
}

test.for(['chat', 'terminal'] as const)(
  'a task lands only once the job that Claude Code has left in the background is done: %s',
  SLOW,
  async (mode, { world, model }) => {
    const { engine, queue, onMain } = await claudeBacklog(world, model)
    const gate = gateIn(world)
    const input = {
      command: `bash ${world.write('job', `touch half; ${gate.wait}; touch whole`)}`,
      run_in_background: true,
    }
    model.scripts.set('task-notification', () => ({ text: 'It is done.' }))
    model.scripts.set('Generate', () => ({ text: 'Started.', call: { name: 'Bash', input } }))
    const { id } = await queue('Generate it', mode)
    // In a terminal it reports a job as work.
    if (mode === 'chat') await taskReaches(engine, id, { reason: /^Waiting for what its agent runs/ })
    else
      await engine.reaches(await until(() => agentOf(engine, { id })), {
        state: 'busy',
        detail: /still running/,
      })
    gate.open()
    await taskReaches(engine, id, { stage: 'landed' })
    expect(onMain()).toEqual(['half', 'muster.json', 'whole'])
    await engine.stop()
  },
)

test(
  'a task lands only once the command that Codex has left running is done',
  SLOW,
  async ({ world, model }) => {
    installCodex(world, model, [world.path('home', 'api')])
    const { engine, queue, onMain } = await backlogIn(world, model)
    const gate = gateIn(world)
    const input = { cmd: `touch half; ${gate.wait}; touch whole`, yield_time_ms: 250 }
    model.scripts.set('Generate', () => ({ text: 'Started.', call: { name: 'exec_command', input } }))
    const task = await queue('Job', 'Generate it', { provider: 'codex', permissions: 'bypass' })
    await until(
      () => engine.latest(task)?.landing ?? engine.latest(task)?.reason?.startsWith('Waiting for what'),
    )
    expect(engine.latest(task)?.landing).toBeUndefined()
    gate.open()
    await taskReaches(engine, task.id, { stage: 'landed' })
    expect(onMain()).toEqual(['a', 'half', 'muster.json', 'whole'])
    await engine.stop()
  },
)

test('Claude Code, told to quit in the middle of a turn, lands nothing', SLOW, async ({ world, model }) => {
  const { engine, queue, onMain } = await claudeBacklog(world, model)
  const task = await queue('[[hold]]')
  await until(() => model.holding === 1)
  world.write(`${engine.latest(task)?.path}/half`, '')
  await engine.submit(agentOf(engine, task), '/exit')
  const { outcome, exit } = await engine.reaches(agentOf(engine, task), { state: 'exited' })
  await taskReaches(engine, task.id, { stage: 'review' })
  expect([outcome, exit?.code, onMain()]).toEqual(['interrupted', 0, ['muster.json']])
  await engine.stop()
})

test('Claude Code, signed out, pauses the backlog in either mode', SLOW, async ({ world, model }) => {
  const { engine, queue } = await claudeBacklog(world, model, { isSignedIn: false })
  await engine.call('backlog.pause', {})
  for (const mode of ['terminal', 'chat', 'terminal'] as const) await queue('Work', mode)
  const last = await queue('Last')
  await engine.call('backlog.resume', {})
  await taskReaches(engine, last.id, { reason: 'The backlog is paused.' })
  expect((await engine.call('backlog.status', {})).pause?.reason).toContain('Not logged in')
  await engine.stop()
})

test(
  'a fix round counts when its last words and its end are read together',
  SLOW,
  async ({ world, model }) => {
    const { engine, queue } = await claudeBacklog(world, model)
    model.scripts.set('could not land', () => ({ text: 'Mended.', holds: true }))
    const task = await queue('[[shell touch bad good]]', 'chat')
    await until(() => model.holding === 1)
    rmSync(`${engine.latest(task)?.path}/bad`)
    const stored = () =>
      globSync(world.path('home/.claude/projects/*/*.jsonl')).map((path) => world.read(path))
    process.kill(engine.pid, 'SIGSTOP')
    model.release()
    await until(() => stored().join().includes('Mended.')).finally(() => process.kill(engine.pid, 'SIGCONT'))
    await until(() => engine.latest(task)?.stage !== 'working')
    expect(engine.latest(task)?.stage).toBe('landed')
    await engine.stop()
  },
)
