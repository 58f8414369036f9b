import { createHash } from 'node:crypto'
import { readdirSync, readlinkSync } from 'node:fs'
import { expect } from 'vitest'
import { TERMINAL_THEMES } from '@shared/terminal-themes'
import { TestEngine, base64, fromBase64 } from '../support/engine'
import { test } from '../support/fixtures'
import { status, waitForKey } from '../support/stubs'
import { until } from '../support/until'
import { readProc } from '../support/world'

const kinds = (engine: TestEngine, id: string) => engine.stream(id).map(({ kind }) => kind)
const streamed = (engine: TestEngine, id: string) =>
  engine
    .stream(id)
    .map(({ snapshot, data }) => fromBase64(snapshot ?? data ?? ''))
    .join('')
const exits = (engine: TestEngine, id: string, count = 1) =>
  until(() => kinds(engine, id).filter((kind) => kind === 'exited').length >= count)
const inBatches = async (total: number, size: number, round: (index: number) => Promise<unknown>) => {
  for (let at = 0; at < total; at += size)
    await Promise.all(Array.from({ length: size }, (_, offset) => round(at + offset)))
}

test('a viewer that joins mid-stream gets every line once, in order', async ({ engine }) => {
  const id = await engine.run('for n in $(seq 3000); do echo "<$n>"; ((n == 1500)) && read -rsn1; done')
  await engine.sees(id, '<1500>')
  await Promise.all([engine.type(id, 'x'), engine.call('terminal.open', { id })])
  await exits(engine, id)
  expect(kinds(engine, id)[0]).toBe('opened')
  expect(streamed(engine, id).match(/<\d+>/g)).toEqual(
    Array.from({ length: 3000 }, (_, index) => `<${index + 1}>`),
  )
})

test('input and resizes reach the program once, and a second open does not double the output', async ({
  engine,
  world,
}) => {
  const program = world.nodeScript(
    'listen',
    `process.stdin.setRawMode(true).on('data', (key) => console.log('key ' + key))
    process.stdout.on('resize', () => console.log('size ' + process.stdout.getWindowSize())); console.log('ready')`,
  )
  const id = await engine.session({ provider: 'custom', command: [program], cols: 80, rows: 24 })
  await engine.sees(id, 'ready')
  await engine.call('terminal.open', { id, cols: 80, rows: 24 })
  await engine.call('terminal.open', { id, cols: 80, rows: 24 })
  await engine.type(id, 'a')
  await engine.sees(id, 'key a')
  for (let repeat = 0; repeat < 2; repeat++) await engine.call('terminal.resize', { id, cols: 100, rows: 30 })
  await engine.sees(id, 'size 100,30')
  for (let repeat = 0; repeat < 2; repeat++)
    await engine.call('terminal.write', { id, data: base64('b'), requestId: 'once' })
  await engine.sees(id, 'key b')
  await engine.type(id, 'c')

  expect(await engine.sees(id, 'key c')).toBe('ready\nkey a\nsize 100,30\nkey b\nkey c')
  const live = engine
    .stream(id)
    .map(({ data }) => fromBase64(data ?? ''))
    .join('')
  expect(live.match(/key a/g)).toHaveLength(1)
  expect(engine.stream(id).find(({ kind }) => kind === 'resync')).toMatchObject({ cols: 100, rows: 30 })
})

test('an exited terminal gives its last screen and its exit, every time, and after a restart', async ({
  engine,
  world,
}) => {
  const id = await engine.run(`echo last words; ${waitForKey} exit 3`)
  await engine.sees(id, 'last words')
  await engine.call('terminal.open', { id })
  await engine.type(id, 'x')
  await exits(engine, id)
  await engine.call('terminal.open', { id })
  await engine.call('terminal.open', { id })
  expect(kinds(engine, id)).toEqual(['opened', 'exited', 'opened', 'exited', 'opened', 'exited'])
  await expect(engine.type(id, 'x')).rejects.toMatchObject({ kind: 'conflict' })

  await engine.stop()
  const next = await TestEngine.start(world)
  await next.call('terminal.open', { id })
  expect(streamed(next, id)).toContain('last words')
  expect(next.stream(id)[1]).toMatchObject({ kind: 'exited', code: 3, signal: null })
})

test('no open is dropped when it races the exit', { tags: ['slow'] }, async ({ engine }) => {
  await inBatches(400, 8, async (round) => {
    const id = await engine.session({
      provider: 'custom',
      command: ['sh', '-c', `echo round ${round}; sleep 0.00${round % 10}`],
    })
    for (const count of [1, 2]) {
      await engine.call('terminal.open', { id })
      await exits(engine, id, count)
    }
    expect(kinds(engine, id).filter((kind) => kind !== 'data')).toEqual([
      'opened',
      'exited',
      'opened',
      'exited',
    ])
    expect(streamed(engine, id).match(/round \d+/g)).toEqual([`round ${round}`, `round ${round}`])
  })
})

test('an open without a known id says so', async ({ engine }) => {
  await expect(engine.call('terminal.open', {} as never)).rejects.toMatchObject({
    kind: 'invalid',
    message: expect.stringContaining('id'),
  })
  await expect(engine.call('terminal.open', { id: 'nope' })).rejects.toMatchObject({
    kind: 'not_found',
    message: expect.stringContaining('nope'),
  })
})

test(
  'every byte of a program that exits at once arrives before its exit',
  { tags: ['slow'] },
  async ({ engine, world }) => {
    const text = `${'0123456789é'.repeat(2600)}END`
    const file = world.write('output', text)
    await inBatches(200, 8, async () => {
      const id = await engine.run(`stty -echo; echo ready; read -r; exec cat ${file}`)
      await engine.sees(id, 'ready')
      await engine.call('terminal.open', { id })
      await engine.type(id, '\n')
      await exits(engine, id)
      const bytes = Buffer.concat(engine.stream(id).map(({ data }) => Buffer.from(data ?? '', 'base64')))
      expect(bytes.toString() === text).toBe(true)
    })
  },
)

test('a viewer that never acknowledges is resynchronised, and ends with the true scrollback', async ({
  engine,
}) => {
  const id = await engine.run(`${waitForKey} seq 3000000; echo finished; sleep 600`)
  await engine.call('terminal.open', { id })
  await engine.type(id, 'x')
  await until(() => kinds(engine, id).includes('resync'))
  await expect(engine.call('system.ping', {})).resolves.toEqual({})
  await engine.sees(id, 'finished')
  await until(() => streamed(engine, id).includes('finished') && streamed(engine, id).includes('2996000\r\n'))
  // The program printed 25 MB.
  expect(streamed(engine, id).length).toBeLessThan(12_000_000)
  expect((await engine.screen(id, 5000)).split('\n')).toHaveLength(5031)
})

test(
  'a client that stops reading does not stop a flooding program',
  { tags: ['slow'] },
  async ({ engine, world }) => {
    const id = await engine.run(`${waitForKey} seq 5000000; touch finished; sleep 600`)
    await engine.call('terminal.open', { id })
    await engine.type(id, 'x')
    engine.process.stdout.pause()
    await until(() => readdirSync(world.home).includes('finished'), undefined, 90_000)
    engine.process.stdout.resume()
    await until(() => streamed(engine, id).includes('5000000'))
    expect(streamed(engine, id).length).toBeLessThan(5_000_000)
  },
)

test(
  'no child inherits a terminal, and closed terminals leave no descriptor',
  { tags: ['slow', 'linux'] },
  async ({ engine, world }) => {
    const descriptors = (pid: number) =>
      readdirSync(`/proc/${pid}/fd`).flatMap((fd) => {
        try {
          return readlinkSync(`/proc/${pid}/fd/${fd}`)
        } catch {
          return []
        }
      })
    const shells = [await engine.shell(), await engine.shell(), await engine.shell()]
    const masters = (pid: number) => descriptors(pid).filter((target) => target.includes('ptmx'))
    expect(masters(engine.pid)).toHaveLength(3)
    expect(masters((await engine.reaches(shells[2] ?? '', {})).pid ?? 0)).toEqual([])

    const repository = world.repository()
    world.script('git', `ls -l /proc/$$/fd >> ${world.path('git-descriptors')}; exec /usr/bin/git "$@"`)
    await engine.call('projects.add', { path: repository })
    expect(world.read('git-descriptors')).toMatch(/0 -> socket/)
    expect(world.read('git-descriptors')).not.toMatch(/ptmx|muster\.db/)

    const churn = async () => engine.call('sessions.remove', { id: await engine.run('sleep 600') })
    await churn()
    const baseline = descriptors(engine.pid).length
    await inBatches(200, 10, churn)
    await expect.poll(() => descriptors(engine.pid).length).toBeLessThanOrEqual(baseline)
  },
)

test(
  'a program that does not read its input stalls nobody, and gets all of it later',
  { tags: ['linux'] },
  async ({ engine, world }) => {
    const text = Array.from({ length: 80_000 }, (_, line) => `${line} ünï 字`).join('\n')
    const size = Buffer.byteLength(text)
    const stalled = await engine.run(
      `stty raw -echo; echo ready; kill -STOP $$; head -c ${size} | sha256sum; sleep 600`,
    )
    const { pid = 0 } = await engine.reaches(stalled, {})
    await until(() => /\) T/.test(readProc(pid, 'stat')))
    await engine.type(stalled, text)
    await expect(engine.type(stalled, 'x'.repeat(3_500_000))).rejects.toMatchObject({ kind: 'too_large' })

    // A busy wait shows as write calls, however fast the machine is.
    const writes = () => Number(/syscw: (\d+)/.exec(readProc(engine.pid, 'io'))?.[1])
    const other = await engine.shell({ cwd: world.home })
    await engine.type(other, 'sleep 1; echo $((6 * 7))\r')
    const before = writes()
    await engine.reaches(other, { state: 'busy' })
    await engine.reaches(other, { state: 'idle' })
    expect(writes() - before).toBeLessThan(2000)
    await engine.sees(other, '42')

    process.kill(pid, 'SIGCONT')
    await engine.sees(stalled, createHash('sha256').update(text).digest('hex'))
  },
)

test('each query is answered once and in order, with or without a viewer', async ({ engine, world }) => {
  const probe = world.nodeScript(
    'probe',
    `let heard = ''
    process.stdin.setRawMode(true).on('data', (data) => {
      if (data == 'q') process.stdout.write('\\x1b[H\\x1b]11;?\\x07\\x1b[6n\\x1b]7501;?\\x07\\x1b[?996n\\x1b[c')
      else if ((heard += data).endsWith('c')) { require('fs').appendFileSync('heard', JSON.stringify(heard) + '\\n'); heard = '' }
    }); console.log('ready')`,
  )
  const id = await engine.session({ provider: 'custom', command: [probe] })
  await engine.sees(id, 'ready')
  await engine.call('terminal.setTheme', TERMINAL_THEMES.light)
  const heard = () =>
    world
      .read('home/heard')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line))
  for (const [round, method] of (
    ['terminal.close', 'terminal.open', 'terminal.close', 'terminal.open'] as const
  ).entries()) {
    await engine.call(method, { id })
    await engine.type(id, 'q')
    await until(() => heard().length > round)
  }
  const answers = '\x1b]11;rgb:ffff/ffff/ffff\x1b\\\x1b[1;1R\x1b]7501;?\x1b\\\x1b[?997;2n\x1b[?1;2c'
  expect(heard()).toEqual(Array(4).fill(answers))
})

test(
  'a screen outlives a crash, without its program’s mouse mode, and a cut-off turn says so',
  { tags: ['slow'] },
  async ({ engine, world }) => {
    const id = await engine.run(`seq 100; printf '\\033[?1003h'; ${status('state=working')} sleep 600`)
    await engine.reaches(id, { state: 'busy' })
    await until(() => world.read('data/muster.db-wal').includes('"packed"'))
    // Once this is answered, that write has been committed.
    await engine.call('system.ping', {})
    await engine.kill()

    const next = await TestEngine.start(world)
    expect(await next.screen(id, 1000)).toMatch(/^1\n2\n[^]*\n100$/)
    await next.call('terminal.open', { id })
    expect(streamed(next, id)).not.toContain('?1003h')
    expect(streamed(next, id)).toContain('\x1b[?25l')
    expect((await next.call('sessions.get', { id })).session).toMatchObject({
      state: 'exited',
      outcome: 'interrupted',
      detail: expect.stringContaining('Cut off'),
    })
  },
)
