// How the work around tasks grows with their number. CPU time and git calls, since those hold on shared cores.
import { execFile } from 'node:child_process'
import { setTimeout as observeFor } from 'node:timers/promises'
import { promisify } from 'node:util'
import { expect, test } from '@playwright/test'
import { TestEngine } from '../e2e/support/engine'
import { noteGitCalls } from '../e2e/support/git-calls'
import { lines, projectIn } from '../e2e/support/projects'
import { World, readProc } from '../e2e/support/world'
import { parseStat } from '../src/main/processes/system-linux'
import { median, report, timed } from './figures'

const ROUNDS = 5
const TICK_MS = 10
/** The share of the 200 and the 2,000 tasks that have a worktree. The rest wait in the backlog. */
const STARTED = Number(process.env.MUSTER_BENCH_STARTED) || 0.1

async function withEngine<Value>(measure: (engine: TestEngine, world: World) => Promise<Value>) {
  const world = new World()
  // Its packing would run beside the measuring.
  world.write('home/.gitconfig', `${world.read('home/.gitconfig')}[gc]\nauto = 0\n`)
  const engine = await TestEngine.start(world)
  try {
    return await measure(engine, world)
  } finally {
    await engine.stop()
    // Node takes minutes over this many files.
    await promisify(execFile)('rm', ['-rf', world.home])
    world.destroy()
  }
}

/** In ms: of the engine's own processes, and of the programs that they have run. */
function cpuOf({ world }: TestEngine) {
  const all = world.processes().map(({ pid }) => parseStat(readProc(pid, 'stat')).fields)
  const sum = (at: number) =>
    all.reduce((total, fields) => total + Number(fields[at] ?? 0) + Number(fields[at + 1] ?? 0), 0) * TICK_MS
  return { own: sum(11), children: sum(13) }
}

async function atRest(engine: TestEngine, projectId: string): Promise<void> {
  for (let last = -1; last !== cpuOf(engine).children;) {
    last = cpuOf(engine).children
    await observeFor(1000)
    await engine.call('conflicts.list', { projectId })
  }
}

/** The CPU time that `act` leads to, until the project is at rest again. */
async function costOf(engine: TestEngine, projectId: string, act: () => unknown) {
  const before = cpuOf(engine)
  await act()
  await atRest(engine, projectId)
  const { own, children } = cpuOf(engine)
  return { own: own - before.own, all: own + children - before.own - before.children }
}

test('a commit and an edit, among 3 and 30 tasks that all conflict', async () => {
  const measure = (count: number) =>
    withEngine(async (engine, world) => {
      const { projectId, repository, task } = await projectIn(engine, world)
      const edited = await task({ a: lines(40, { 0: 'edited' }) })
      for (let number = 1; number < count; number++) await task({ a: lines(40, { 0: `task ${number}` }) })
      await atRest(engine, projectId)
      const mean = async (act: (round: number) => unknown) => {
        let total = 0
        for (let round = 0; round < ROUNDS; round++)
          total += (await costOf(engine, projectId, () => act(round))).all
        const { conflicts } = await engine.call('conflicts.list', { projectId })
        expect(conflicts).toHaveLength((count * (count - 1)) / 2)
        return total / ROUNDS
      }
      return {
        'A commit on main, of another file': await mean((n) => world.commit(repository, { b: `${n}` })),
        'One edit': await mean((n) => edited.write({ a: lines(40, { 0: `round ${n}` }) })),
        'A commit on main, of their file': await mean((n) =>
          world.commit(repository, { a: lines(40, { 39: `round ${n}` }) }),
        ),
      }
    })
  const [few, many] = [await measure(3), await measure(30)]
  for (const what of Object.keys(few) as (keyof typeof few)[])
    report(`${what}, 30 tasks against 3`, many[what], few[what], 'ms of CPU')
})

test('one landing, among 200 and 2,000 tasks', async () => {
  test.setTimeout(STARTED * 6_000_000)
  const measure = (count: number) =>
    withEngine(async (engine, world) => {
      const { projectId, repository, task } = await projectIn(engine, world)
      const started = count * STARTED
      const idle = await task()
      const landing = await task({ landing: 'new' })
      // Untouched, edited and committed in turn, from twenty different commits of main.
      for (let number = 2; number < started; number++) {
        if (number % (started / 20) === 0) world.commit(repository, { log: `${number}` })
        const { path } = await task(number % 3 ? { [`own-${number}`]: 'new' } : {}, {
          title: `Task ${number}`,
        })
        if (number % 3 === 2) world.commit(path, {})
      }
      for (let left = count - started; left > 0; left -= 500) {
        const tasks = Array.from({ length: Math.min(left, 500) }, (_, n) => ({ prompt: `Later ${n}` }))
        await engine.call('backlog.add', { projectId, command: ['true'], when: 'held', tasks })
      }
      let before = 0
      const calls = await noteGitCalls(engine).callsOf(projectId, () => {
        before = cpuOf(engine).own
        return landing.land()
      })
      const cpu = cpuOf(engine).own - before
      expect(engine.latest(landing)?.stage).toBe('landed')
      expect(engine.latest(idle)?.behind).toBe(Number(world.git(idle.path, 'rev-list', '--count', '..main')))
      return { calls: calls.length, cpu }
    })
  const [few, many] = [await measure(200), await measure(2000)]
  report('One landing, 2,000 tasks against 200', many.calls, few.calls, 'git calls')
  report('The same', many.cpu, few.cpu, 'ms of the engine’s CPU')
})

test('creating 3 tasks of 5,000 files, and 30 of 50,000', async () => {
  test.setTimeout(1_800_000)
  const measure = (count: number, size: number) =>
    withEngine(async (engine, world) => {
      // Ten files to a folder.
      const files = Array.from({ length: size }, (_, n) => [
        `src/${Math.floor(n / 500)}/${Math.floor(n / 10)}/${n}.js`,
        `// ${n}\n`,
      ])
      const { projectId, repository } = await projectIn(engine, world, Object.fromEntries(files))
      world.git(repository, 'repack', '-adq')
      const bare = (name: string) =>
        promisify(execFile)('git', ['worktree', 'add', '-q', '-b', name, `../${name}`], {
          cwd: repository,
          env: world.env,
        })
      const [own, base]: [number[], number[]] = [[], []]
      const cost = await costOf(engine, projectId, async () => {
        for (let number = 0; number < count; number++) {
          own.push(await timed(() => engine.call('tasks.create', { projectId, title: `Task ${number}` })))
          if (number % Math.ceil(count / 6) === 0) base.push(await timed(() => bare(`bare-${number}`)))
        }
      })
      report(`Creating one of ${count} tasks of ${size} files, against git`, median(own), median(base))
      return cost.own
    })
  const [few, many] = [await measure(3, 5000), await measure(30, 50_000)]
  report('Creating 30 tasks of 50,000 files against 3 of 5,000', many, few, 'ms of the engine’s CPU')
})
