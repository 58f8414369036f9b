import { execFile } from 'node:child_process'
import { setTimeout as observeFor } from 'node:timers/promises'
import { promisify } from 'node:util'
import { expect } from '@playwright/test'
import { test } from '../e2e/support/app'
import { TestEngine } from '../e2e/support/engine'
import { projectIn } from '../e2e/support/projects'
import { until } from '../e2e/support/until'
import { median, report, timed } from './figures'
import { cpuOver, muster, storedWorld, using } from './rig'

const ROUNDS = 7

for (const size of [50, 5000, 20_000])
  test(`from a landing to its dependant's agent, among ${size} files`, async ({ world }) => {
    const engine = await TestEngine.start(world)
    const files = Array.from({ length: size }, (_, n) => [`src/${n % 100}/${n}.js`, `// ${n}\n`.repeat(300)])
    const { projectId, repository } = await projectIn(engine, world, {
      ...Object.fromEntries(files),
      'muster.json': '{"check": "true"}',
    })
    const bare = (round: number) =>
      timed(() =>
        promisify(execFile)('git', ['worktree', 'add', '-q', '-b', `bare-${round}`, `../bare-${round}`], {
          cwd: repository,
          env: world.env,
        }),
      )
    const landedAt = new Map<string, number>()
    const startedAt = new Map<string, number>()
    engine.client.on('event', (event) => {
      const note = (times: Map<string, number>, id = '') => times.has(id) || times.set(id, performance.now())
      if (event.type === 'task.updated' && event.task.stage === 'landed') note(landedAt, event.taskId)
      if (event.type === 'session.updated' && event.session.pid) note(startedAt, event.session.taskId)
    })
    const [own, base]: [number[], number[]] = [[], []]
    for (let round = 0; round < ROUNDS; round++) {
      const { tasks } = await engine.call('backlog.add', {
        projectId,
        command: ['bash', '-c', 'echo > "$0"'],
        finish: 'land',
        tasks: [{ prompt: `first-${round}` }, { prompt: `second-${round}`, afterItems: [0] }],
      })
      const [first = '', second = ''] = tasks.map(({ id }) => id)
      await until(
        () => landedAt.has(second),
        () => engine.stderr,
        300_000,
      )
      own.push((startedAt.get(second) ?? NaN) - (landedAt.get(first) ?? NaN))
      for (const id of [first, second]) await engine.call('tasks.delete', { id, force: true })
      base.push(await bare(round))
    }
    report(`From a landing to the next agent, ${size} files`, median(own), median(base))
    await engine.stop()
  })

test('idle with 1,000 waiting tasks', async () => {
  const measure = (count: number) => async (rig: Awaited<ReturnType<typeof muster>>) => {
    const [{ id: projectId }] = (await rig.client.call('projects.list', {})).projects
    await rig.client.call('backlog.pause', {})
    const tasks = Array.from({ length: count }, (_, n) => ({
      prompt: `Task ${n}`,
      afterItems: n % 2 ? [n - 1] : [],
    }))
    if (count > 0) await rig.client.call('backlog.add', { projectId, command: ['true'], tasks })
    expect((await rig.client.call('tasks.list', {})).tasks).toHaveLength(count + 1)
    await observeFor(45_000)
    return cpuOver(rig, 30_000)
  }
  const idle = async (count: number) => using(muster(await storedWorld(1, true)), measure(count))
  report('Idle with 1,000 waiting tasks, against none', await idle(1000), await idle(0), '% of a core')
})
