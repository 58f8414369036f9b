// Where the backlog meets what the user does meanwhile.
import { existsSync, rmSync } from 'node:fs'
import { expect } from 'vitest'
import { backlogIn } from '../support/backlog'
import type { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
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
    const [spoilt, asked] = [await queue('Spoilt', '[[shell touch whole]]'), await queue('Asked', '[[shell touch asked]]')]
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

  for (const { id } of [cancelled, unfinished]) await taskReaches(engine, id, { stage: 'review', finish: undefined })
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

test('a task that waits on a stack starts from where the stack has landed', SLOW, async ({ world, model }) => {
  const { engine, queue, task, onMain } = await backlogIn(world, model)
  const under = await task({ under: '' })
  const first = await queue('First', '[[shell touch first]]', { base: under.branch ?? '', when: 'held' })
  const second = await queue('Second', '[[shell cp first second]]', { after: [first.id] })
  expect(second.base).toBe(under.branch)
  await under.land()
  await engine.call('tasks.delete', { id: under.id })
  await engine.call('tasks.update', { id: first.id, when: 'queued' })
  await taskReaches(engine, second.id, { stage: 'landed', base: 'main' })
  expect(onMain()).toEqual(['a', 'first', 'muster.json', 'second', 'under'])
  await engine.stop()
})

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
