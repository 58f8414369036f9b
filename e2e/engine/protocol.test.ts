import { expect } from 'vitest'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { status, waitForKey } from '../support/stubs'
import { until } from '../support/until'

test('a bad line gets an error, and the connection goes on', async ({ engine }) => {
  const before = engine.messages.length
  const lines = [
    '{oops',
    '42',
    '[]',
    '{"id":"a","method":"nope"}',
    '{"id":"b","method":"toString"}',
    '{"id":"c","method":"projects.add","params":{"path":7}}',
    `"${'x'.repeat(17 * 1024 * 1024)}"`,
  ]
  engine.process.stdin.write(`${lines.join('\n')}\n`)
  await engine.call('system.ping', {})
  expect(engine.messages.slice(before, -1).map(({ id, error }) => [id, error.code, error.data.kind])).toEqual(
    [
      [null, -32700, 'invalid'],
      [null, -32600, 'invalid'],
      [null, -32600, 'invalid'],
      ['a', -32601, 'unsupported'],
      ['b', -32601, 'unsupported'],
      ['c', -32602, 'invalid'],
      [null, -32600, 'too_large'],
    ],
  )
})

test('a BOM, CRLF, blank lines, U+2028 and batches are all understood', async ({ engine }) => {
  const save = { id: 'a', method: 'client.save', params: { key: 'k', value: 'one\u2028two' } }
  engine.process.stdin.write(
    `\ufeff${JSON.stringify(save)}\r\n\r\n[{"id":"b","method":"system.ping"},{"method":"system.ping"}]\n`,
  )
  expect(await engine.call('client.load', { key: 'k' })).toEqual({ value: 'one\u2028two' })
  expect(await until(() => engine.messages.find(Array.isArray))).toEqual([
    { jsonrpc: '2.0', id: 'b', result: {} },
  ])
})

test('calls just before the end of input are still answered', async ({ world }) => {
  const engine = new TestEngine(world)
  const added = engine.call('projects.add', { path: world.repository() })
  expect(await engine.stop()).toBe(0)
  expect((await added).project.defaultBranch).toBe('main')
  expect(engine.stderr).toBe('')
})

test(
  'a subscriber gets every change in order, and can catch up or is told to reload',
  { tags: ['posix'] },
  async ({ engine, world }) => {
    const task = await engine.task(world.repository())
    const id = await engine.run(
      `${status('state=working')} ${waitForKey} ${status('state=done')} sleep 600`,
      {
        taskId: task.id,
      },
    )
    await engine.reaches(id, { state: 'busy' })
    await engine.type(id, 'x')
    await engine.reaches(id, { state: 'idle' })
    // These answer once the turn's checkpoint and the task's size are known, after which nothing more happens.
    await engine.call('checkpoints.list', { taskId: task.id })
    await engine.call('conflicts.list', { projectId: task.projectId })
    const live = engine.events.splice(0)
    expect(live.map(({ seq }) => seq)).toEqual(live.map((_, index) => index + 1))
    expect(live.findLast(({ type }) => type === 'session.updated')).toMatchObject({
      projectId: task.projectId,
      sessionId: id,
    })

    const answered = engine.messages.length
    expect(await engine.call('events.subscribe', { after: 1 })).toEqual({ seq: live.length })
    await expect.poll(() => engine.events).toEqual(live.slice(1))
    expect(engine.messages[answered]).toHaveProperty('result')
    expect(await engine.call('events.subscribe', { after: 9999 })).toEqual({ seq: live.length, reload: true })
  },
)

test('a repeated request does nothing again, even after a restart', async ({ engine, world }) => {
  const { project } = await engine.call('projects.add', { path: world.repository() })
  const params = { projectId: project.id, title: 'Once', requestId: 'r1' }
  const [first, second] = await Promise.all([
    engine.call('tasks.create', params),
    engine.call('tasks.create', params),
  ])
  expect(second).toEqual(first)
  const before = await engine.call('initialize', {})
  await engine.stop()

  const next = await TestEngine.start(world)
  expect(await next.call('tasks.create', params)).toEqual(first)
  expect((await next.call('tasks.list', {})).tasks).toHaveLength(1)
  expect(await next.call('initialize', {})).toMatchObject({
    protocol: 1,
    engineId: before.engineId,
    epoch: before.epoch,
  })
})

test('a second engine is refused, and told who has the data folder', async ({ engine, world }) => {
  const second = new TestEngine(world)
  expect(await second.exited).toBe(1)
  await expect.poll(() => second.stderr).toContain(`in use by muster serve --stdio (pid ${engine.pid})`)
})

test('a client that asks without reading is waited for, and loses no answer', async ({ engine }) => {
  await engine.call('client.save', { key: 'big', value: 'x'.repeat(1_000_000) })
  engine.process.stdout.pause()
  const answers = Array.from({ length: 100 }, () => engine.call('client.load', { key: 'big' }))
  await new Promise((resolve) => engine.process.stdin.write('\n', resolve))
  await until(() => engine.process.stdout.readableLength > 0)
  engine.process.stdout.resume()
  expect((await Promise.all(answers)).map(({ value }) => value?.length)).toEqual(Array(100).fill(1_000_000))
})

test('a launch that cannot work says why and leaves no session', async ({ engine, world }) => {
  const refusal = (params: object) =>
    engine
      .call('sessions.create', { provider: 'custom', cwd: world.home, ...params })
      .catch(({ kind, message }) => `${kind}: ${message}`)
  expect(await refusal({ provider: 'claude' })).toMatch(
    /^not_found: Claude Code was not found.*npm install -g/,
  )
  expect(await refusal({ provider: 'hal' })).toMatch(/^not_found: There is no provider "hal"/)
  expect(await refusal({})).toMatch(/^invalid: .*needs "command"/)
  expect(await refusal({ command: [world.write('plain', 'text')] })).toMatch(/is not an executable file/)
  expect(await refusal({ command: ['true'], cwd: world.path('gone') })).toMatch(
    /^not_found: The folder .* does not exist/,
  )
  expect(await refusal({ command: ['true'], prompt: '字'.repeat(50_000) })).toMatch(/^too_large/)
  expect(await refusal({ command: ['true'], model: '--yolo' })).toMatch(/^invalid/)
  expect((await engine.call('sessions.list', {})).sessions).toEqual([])
})

test(
  'a prompt reaches a custom agent as its last argument, untouched',
  { tags: ['posix'] },
  async ({ engine, world }) => {
    const prompt = '-x $(touch pwned) "quoted"\nsecond line'
    const id = await engine.session({
      provider: 'custom',
      command: [world.script('agent', 'printf %s "$2" > got'), 'first'],
      prompt,
    })
    await engine.reaches(id, { state: 'exited' })
    expect(world.read('home/got')).toBe(prompt)
  },
)
