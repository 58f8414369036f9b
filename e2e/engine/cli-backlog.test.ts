import { existsSync } from 'node:fs'
import { expect } from 'vitest'
import { hasEngine } from '../../src/main/api/rpc/line-client'
import { installStub } from '../support/agents'
import { backlogIn } from '../support/backlog'
import { MUSTER, muster, serveSocket, startMuster } from '../support/cli'
import { test } from '../support/fixtures'
import type { ModelServer } from '../support/model-server'
import { socketClient } from '../support/peers'
import { until } from '../support/until'
import { taskReaches } from '../support/work'
import type { World } from '../support/world'

const SLOW = { tags: ['slow', 'posix'], timeout: 180_000 }
const STUB = ['-p', 'api', '-a', 'stub', '--chat']
const saying = (text: string | RegExp) =>
  typeof text === 'string' ? expect.stringContaining(text) : expect.stringMatching(text)

async function arrange(world: World, model: ModelServer) {
  const backlog = await backlogIn(world, model)
  const cwd = world.home
  const run = (...args: string[]) => muster(world, args, { cwd })
  const titles = async () =>
    JSON.parse((await run('backlog', '--json')).stdout).tasks.map(({ title }: any) => title)
  return { ...backlog, cwd, run, titles }
}

test(
  'a list is queued and lands, the report leads to its evidence, and a landing is reverted',
  SLOW,
  async ({ world, model }) => {
    const { engine, git, run } = await arrange(world, model)
    const items = [
      '- First\n  [[shell echo 1 > first]]',
      '  - Second\n    [[shell cp first second]]',
      '- Broken\n  [[shell touch bad]]',
      '  - Behind',
      '- Nothing',
    ]
    world.write('home/plan.md', items.join('\n'))
    const made = await run(
      'new',
      ...STUB,
      '--from',
      'plan.md',
      '--finish',
      'land',
      '--fix-rounds',
      '0',
      '--wait',
    )
    expect(made).toMatchObject({ code: 7, stdout: saying(/^([\da-f-]{36}\n){5}$/) })
    expect(made.stderr).toMatch(
      /2 +Second {2}\(after 1\).*runs only while.*"Broken" needs you.*"Behind" has not started/s,
    )
    expect(git('log', '--format=%s', '-2')).toBe('Second\nFirst')
    expect(await run('wait', 'First')).toMatchObject({ code: 0, stdout: 'landed\n' })

    const { stdout: report } = await run('report')
    expect(report.match(/^\w.* \(\d\)$/gm)).toEqual([
      'Needs you (1)',
      'Landed (2)',
      'Changed nothing (1)',
      'Not started (1)',
    ])
    expect(report).toContain(
      `${git('rev-parse', '--short=8', 'main')} on main: 1 commit, 1 file, +1 -0, check passed`,
    )
    const evidence = async (title: string) =>
      (await run(...(new RegExp(`^  ${title} .*muster (.*)`, 'm').exec(report)?.[1] ?? '').split(' '))).stdout
    expect(await evidence('Second')).toContain('+++ b/second\n@@ -0,0 +1 @@\n+1')
    expect(await evidence('Broken')).toMatch(/needs-you: It did not land.*checked/s)
    expect(await evidence('Behind')).toContain('It waits for "Broken", which needs you.')
    expect((await run('diff', 'First', '--stat', '--commit', git('rev-parse', 'main~'))).stdout).toContain(
      'first',
    )
    expect(await run('diff', 'Broken', '--landed')).toMatchObject({
      code: 3,
      stderr: saying('has not landed'),
    })
    await run('report', '--read')
    expect((await run('report')).stdout).not.toContain('Landed')
    expect((await run('report', '--since', '1h')).stdout).toContain('Landed (2)')

    expect(await run('revert', 'Second')).toMatchObject({
      code: 0,
      stdout: saying(/^reverted on main as \w{8}\n$/),
    })
    expect(git('ls-tree', '--name-only', 'main')).not.toContain('second')
    expect(await run('revert', 'Second')).toMatchObject({ code: 1, stderr: saying('already been reverted') })
    await engine.stop()
  },
)

test(
  'a task that has not started is listed, edited, waited for and removed',
  SLOW,
  async ({ world, model }) => {
    const { engine, run, titles } = await arrange(world, model)
    const held = await run('new', ...STUB, '--hold', '-t', 'A', 'Think')
    expect(held).toMatchObject({ code: 0, stderr: '' })
    const a = held.stdout.trim()
    const { task: b } = JSON.parse((await run('new', ...STUB, '--after', 'a', '--json', 'B')).stdout)
    expect(b).toMatchObject({ when: 'queued', after: [a] })
    await run('new', ...STUB, '--hold', 'C')
    expect((await run('ls')).stdout).toMatch(
      new RegExp(`\\n${a.slice(0, 8)} +backlog +\\w+ +Stub +held +api +A +Held`),
    )

    const refusals: [string[], number, string][] = [
      [['wait', 'B'], 5, 'It waits for "A", which is held.'],
      [['wait', 'A', '--state', 'busy'], 5, 'has not started'],
      [['send', 'A', 'More'], 3, '--prompt changes'],
      [['stop', 'B'], 3, '--hold keeps it'],
      [['resume', 'A'], 3, '--now starts it'],
      [['diff', 'A'], 1, 'has not started'],
      [['land', 'A'], 1, 'has not started'],
      [['edit', 'A', '--after', 'B'], 2, 'circle: "A" after "B" after "A"'],
      [['edit', 'A'], 2, 'Say what to change'],
      [['edit', 'A', '--fix-rounds', '1'], 2, 'needs --finish land'],
      [['new', ...STUB, '--after', 'nope', 'D'], 3, '"nope"'],
      [['new', ...STUB, '--hold', '--wait', 'D'], 2, 'cannot be used with'],
      [['new', '--from', 'nope.md'], 2, 'nope.md does not exist'],
      [['new', '--from', '-'], 2, 'has no tasks'],
    ]
    for (const [args, code, text] of refusals)
      expect.soft(await run(...args), args.join(' ')).toMatchObject({ code, stderr: saying(text) })

    await run('edit', 'C', '--before', 'B', '--title', 'See')
    await run('edit', 'A', '--last')
    expect(await titles()).toEqual(['See', 'B', 'A'])
    expect((await run('archive', 'See')).stdout).toBe('archived\n')
    expect((await run('restore', 'See')).stdout).toBe('back in the backlog\n')
    expect((await run('rm', 'See')).stdout).toBe('deleted\n')

    expect((await run('backlog', 'pause')).stdout).toBe('paused\n')
    await run('edit', 'B', '--no-after', '--prompt', '[[hold]]', '--title', 'B')
    expect((await run('backlog')).stdout).toMatch(
      /^1 queued, 1 held, 0 working in 1 slot\.\nPaused\..*B +The backlog is paused/s,
    )
    expect(await run('wait', 'B')).toMatchObject({ code: 5, stderr: saying('is paused') })
    await run('backlog', 'resume')
    await until(() => model.holding === 1)
    expect((await run('edit', 'A', '--queue')).stdout).toBe('queued: It waits for a free slot.\n')
    expect(await run('wait', 'A', '--timeout', '0.1')).toMatchObject({
      code: 124,
      stderr: saying('free slot'),
    })
    const waits = [[], ['--state', 'idle']].map((more) => startMuster(world, ['wait', 'A', ...more]).done)
    model.release()
    expect((await Promise.all(waits)).map(({ code, stdout }) => `${code} ${stdout}`)).toEqual([
      '0 idle\n',
      '0 idle (done)\n',
    ])
    await engine.stop()
  },
)

test(
  'a list is shown first, and at a terminal only a yes makes its tasks',
  SLOW,
  async ({ world, model }) => {
    const { engine, cwd, titles } = await arrange(world, model)
    const input = Buffer.from('\uFEFF- Café\r\n\t- Zwei\r\n', 'utf16le')
    const shown = await muster(world, ['new', '--from', '-', '--dry-run'], { input })
    expect(shown.stdout).toContain('2 tasks to queue:\n  1  Café\n  2    Zwei  (after 1)\n')

    const latin = await muster(world, ['new', '--from', '-'], {
      input: Buffer.from('- One\n- Café', 'latin1'),
    })
    expect(latin).toMatchObject({ code: 2, stderr: saying('line 2. Save it as UTF-8.') })

    world.write('home/plan.md', '- One\n- Two\n')
    const make = `${[...MUSTER, 'new', ...STUB].join(' ')} --hold --from plan.md; echo status $?;`
    const terminal = await engine.run(`cd ${cwd}; ${make} ${make} read -r`, { cols: 200 })
    await engine.sees(terminal, /2 +Two.*Hold them\? \[y\/N\]/s)
    await engine.type(terminal, '\r')
    await engine.sees(terminal, /status 8.*\[y\/N\]/s)
    expect(await titles()).toEqual([])
    await engine.type(terminal, 'y\r')
    await engine.sees(terminal, 'status 0')
    expect(await titles()).toEqual(['One', 'Two'])
    await engine.stop()
  },
)

test('an engine that is to end when idle first runs its backlog', SLOW, async ({ world, model }) => {
  const { engine, queue, git } = await backlogIn(world, model)
  const first = await queue('First', '[[shell touch first]]')
  await queue('Second', '[[shell touch second]]', { after: [first.id] })
  await taskReaches(engine, first.id, { stage: 'working' })
  const client = socketClient(world)
  await client.call('engine.stop', { when: 'idle' })
  await new Promise<void>((resolve) => client.closed.on(resolve))
  expect(git('log', '--format=%s', '-2')).toBe('Second\nFirst')
})

test(
  'an engine that was started on demand stays for a queued backlog, and not for a held one',
  SLOW,
  async ({ world, model }) => {
    installStub(world, model)
    world.env.MUSTER_UNUSED_MS = '2000'
    const cwd = world.repository('api', { 'muster.json': '{ "setup": "sleep 2", "check": "sleep 2" }' })
    const holder = startMuster(world, ['serve', '--background', 'on-demand'], { cwd })
    await until(() => hasEngine(world.data))
    const client = socketClient(world)
    const input = '- First\n  [[shell touch first]]\n  - Second\n    [[shell touch second]]\n'
    const common = ['new', '-a', 'stub', '--chat', '--trust', '--finish', 'land']
    await muster(world, [...common, '--hold', 'Later'], { cwd })
    const made = await muster(world, [...common, '--from', '-'], { cwd, input })
    expect([made.code, made.stderr.includes('runs only while')]).toEqual([0, false])
    client.close()
    expect((await holder.done).code).toBe(0)
    expect(existsSync(`${cwd}/second`)).toBe(true)
    await expect.poll(() => world.processes()).toEqual([])
  },
)

test(
  'a landing past a check that is not trusted is refused with the flag that helps',
  { tags: ['slow'] },
  async ({ world }) => {
    const cwd = world.repository('api', { 'muster.json': JSON.stringify({ check: 'true' }) })
    await serveSocket(world)
    expect(
      await muster(world, ['new', '--hold', '--agent', 'shell', '--finish', 'land', 'x'], { cwd }),
    ).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Read it, then pass --trust.'),
    })
  },
)
