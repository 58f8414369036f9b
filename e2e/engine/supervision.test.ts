import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { expect } from 'vitest'
import { TestEngine, base64 } from '../support/engine'
import { test } from '../support/fixtures'
import { until } from '../support/until'
import { isAlive, readProc } from '../support/world'

const exec = (engine: TestEngine, script: string, more = {}) =>
  engine.call('command.exec', { command: ['bash', '-c', script], cwd: engine.world.home, ...more })
const write = (engine: TestEngine, path: string, text: string) =>
  engine.call('fs.write', { path, data: base64(text) })

function fifo(engine: TestEngine): string {
  execFileSync('mkfifo', [engine.world.path('fifo')])
  return engine.world.path('fifo')
}

test('a command’s output is bounded, and what it leaves, a timeout and a cancel all end its tree', async ({
  engine,
  world,
}) => {
  expect(await exec(engine, 'echo out; echo err >&2; setsid sleep 7001 & exit 3')).toMatchObject({
    exitCode: 3,
    stdout: 'out\n',
    stderr: 'err\n',
    truncated: false,
  })
  const { stdout, truncated } = await exec(engine, 'head -c 50000000 /dev/zero')
  expect([stdout.length, truncated]).toEqual([1024 * 1024, true])
  expect(await exec(engine, 'setsid sleep 7001 & sleep 7001', { timeoutMs: 200 })).toMatchObject({
    exitCode: null,
    ended: 'timeout',
  })

  const cancelled = exec(engine, 'echo begun; sleep 7002', { requestId: 'slow' })
  await until(() => world.pidOf('sleep 7002'))
  expect(await engine.call('command.cancel', { id: 'slow' })).toEqual({ cancelled: true })
  expect(await cancelled).toMatchObject({ stdout: 'begun\n', ended: 'cancel', stop: 'clean' })
  expect(world.pidOf(/sleep 700/)).toBeUndefined()
  await expect(engine.call('command.exec', { command: ['nope; id'], cwd: world.home })).rejects.toMatchObject(
    { kind: 'not_found' },
  )
})

test(
  'the end of input ends a running command and its children',
  { tags: ['slow'] },
  async ({ engine, world }) => {
    void exec(engine, "trap '' TERM; setsid sleep 7001 & sleep 7002").catch(() => undefined)
    await until(() => world.pidOf('sleep 7002'))
    expect(await engine.stop()).toBe(0)
    expect(world.processes()).toEqual([])
  },
)

test('a file is replaced in one step, through its link and with its mode, and reads are bounded', async ({
  engine,
  world,
}) => {
  const [real, link] = [world.write('real', 'old', 0o751), world.path('link')]
  fs.symlinkSync('real', link)
  const reader = fs.openSync(real, 'r')
  const text = 'x'.repeat(8 * 1024 * 1024)
  await write(engine, link, text)
  expect([
    fs.readFileSync(reader, 'utf8'),
    fs.statSync(real).mode & 0o777,
    fs.lstatSync(link).isSymbolicLink(),
  ]).toEqual(['old', 0o751, true])
  expect(String((await engine.call('fs.read', { path: link })).data) === base64(text)).toBe(true)

  await expect(write(engine, link, `${text}x`)).rejects.toMatchObject({ kind: 'too_large' })
  fs.appendFileSync(real, 'x')
  const refusals = [real, fifo(engine), '/dev/zero', world.path('none'), 'relative'].map((path) =>
    engine.call('fs.read', { path }).catch(({ kind }) => kind),
  )
  expect(await Promise.all(refusals)).toEqual(['too_large', 'invalid', 'invalid', 'not_found', 'invalid'])
})

test('a write in progress is waited for, also after SIGTERM', async ({ engine, world }) => {
  const path = fifo(engine)
  const written = write(engine, path, 'x'.repeat(1_000_000))
  await engine.run('sleep 7001')
  await until(() => world.pidOf('sleep 7001'))
  engine.process.stdin.end()
  await until(() => !world.pidOf('sleep 7001'))
  process.kill(engine.pid, 'SIGTERM')
  expect(await fs.promises.readFile(path)).toHaveLength(1_000_000)
  expect([await written, await engine.exited]).toEqual([{}, 0])
})

test('a write that stays stuck makes the engine exit 1 at its deadline, which SIGTERM does not move', async ({
  world,
}) => {
  const engine = await TestEngine.start(world, ['--shutdown-timeout', '3'])
  void write(engine, fifo(engine), 'x').catch(() => undefined)
  await engine.call('system.ping', {})
  const endedAt = performance.now()
  engine.process.stdin.end()
  // If each one restarted the deadline, it would never come.
  const nagging = setInterval(() => engine.process.kill('SIGTERM'), 700)
  expect(await engine.exited).toBe(1)
  clearInterval(nagging)
  expect(performance.now() - endedAt).toBeGreaterThan(2900)
  await expect.poll(() => world.processes()).toEqual([])
})

test(
  'an engine that cannot keep its deadline is killed by the supervisor',
  { tags: ['slow'] },
  async ({ world }) => {
    const engine = await TestEngine.start(world, ['--shutdown-timeout', '2'])
    void write(engine, fifo(engine), 'x').catch(() => undefined)
    await engine.run('sleep 7001')
    await until(() => world.pidOf('sleep 7001'))
    process.kill(engine.pid, 'SIGTERM')
    await until(() => !world.pidOf('sleep 7001'))
    process.kill(engine.pid, 'SIGSTOP')
    expect(await engine.exited).toBe('SIGKILL')
  },
)

test(
  'a million invalid lines with stderr unread: the log is dropped and counted, and SIGTERM exits 0',
  { tags: ['slow'], timeout: 300_000 },
  async ({ engine }) => {
    const { stdin, stdout, stderr } = engine.process
    const residentMb = () => Number(/VmRSS:\s+(\d+)/.exec(readProc(engine.pid, 'status'))?.[1]) / 1024
    let tail = ''
    stdout.removeAllListeners('data').on('data', (chunk) => (tail = tail.slice(-100) + chunk.subarray(-100)))
    stderr.pause()
    const before = residentMb()
    stdin.write(`${'not json\n'.repeat(1_000_000)}{"id":"last","method":"system.ping"}\n`)
    await until(() => tail.includes('"last"'), undefined, 240_000)
    expect(residentMb() - before).toBeLessThan(250)

    stderr.resume()
    expect(
      Number(await until(() => /(\d+) log lines were dropped/.exec(engine.stderr)?.[1])),
    ).toBeGreaterThan(900_000)
    stderr.pause()
    stdout.pause()
    stdin.write('not json\n'.repeat(100_000))
    await until(() => stdout.readableLength > 0)
    engine.process.kill('SIGTERM')
    expect(await engine.exited).toBe(0)
  },
)

test('a spared program survives its agent, is listed as left, and can be stopped; a stranger cannot', async ({
  engine,
  world,
}) => {
  fs.copyFileSync('/bin/sleep', world.path('bin/editor'))
  await engine.call('settings.update', { values: { spare: ['editor'] } })
  const { id: taskId } = await engine.task(world.repository())
  const id = await engine.run('setsid editor 7001 & setsid sleep 7002 & wait', { taskId })
  await until(() => world.pidOf('editor 7001') && world.pidOf('sleep 7002'))
  await engine.call('sessions.remove', { id })
  await engine.stop()

  const next = await TestEngine.start(world)
  const { processes } = await next.call('processes.list', { taskId })
  expect(processes).toMatchObject([{ command: 'editor 7001', isLeft: true }])
  const [{ pid, start }] = processes as [(typeof processes)[0]]
  await expect(next.call('processes.stop', { taskId, pid, start: start + 1 })).rejects.toMatchObject({
    kind: 'not_found',
  })
  expect([await next.call('processes.stop', { taskId, pid, start }), isAlive(pid)]).toEqual([
    { stop: 'clean' },
    false,
  ])
})

test('archiving also ends what was detached from the task’s shell', async ({ engine, world }) => {
  const task = await engine.task(world.repository())
  await engine.type(await engine.shell({ taskId: task.id }), 'setsid sleep 7001 &\r')
  await until(() => world.pidOf('sleep 7001'))
  await engine.call('tasks.archive', { id: task.id })
  expect(world.pidOf('sleep 7001')).toBeUndefined()
})

test('the run command needs trust, starts once, and is shown with its port, CPU and memory warning', async ({
  world,
}) => {
  world.nodeScript(
    'server',
    `require('net').createServer().listen(+process.env.MUSTER_PORT, '127.0.0.1'); const held = Buffer.alloc(2e8, 1); setInterval(() => held.indexOf(2), 1)`,
  )
  world.settings({ memoryLimitMb: 150 })
  world.env.MUSTER_MEMORY_CHECK_MS = '200'
  const engine = await TestEngine.start(world)
  const repository = world.repository('api', { 'muster.json': '{"run": "server"}' })
  const { id, ports } = await engine.task(repository)
  await expect(engine.call('tasks.run', { id })).rejects.toMatchObject({ kind: 'untrusted' })
  await engine.call('projects.add', { path: repository, trust: true })
  const [first, second] = await Promise.all([
    engine.call('tasks.run', { id }),
    engine.call('tasks.run', { id }),
  ])
  expect(second.session.id).toBe(first.session.id)

  const list = async () => (await engine.call('processes.list', { taskId: id })).processes
  const server = await until(async () =>
    (await list()).find((info) => info.ports.length > 0 && info.cpuPercent && info.memoryBytes > 2e8),
  )
  expect(server).toMatchObject({ ports: [ports?.first], ppid: first.session.pid, isLeft: false })
  await engine.reaches(first.session.id, { memoryOverLimit: /^\d{9}$/ })
  await engine.call('settings.update', { values: { memoryLimitMb: 0 } })
  await engine.reaches(first.session.id, { memoryOverLimit: undefined })
})
