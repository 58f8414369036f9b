// MUSTER_BENCH_REPOSITORY names an npm project to time instead, and MUSTER_BENCH_NPM_CACHE a cache with its packages.
import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { expect } from '@playwright/test'
import { asList } from '@shared/text'
import { test } from '../e2e/support/app'
import { TestEngine } from '../e2e/support/engine'
import { installNpm, npmFiles } from '../e2e/support/npm-project'
import { setupEnds } from '../e2e/support/work'
import type { World } from '../e2e/support/world'
import { median, report, timed } from './figures'

const { MUSTER_BENCH_REPOSITORY: given, MUSTER_BENCH_NPM_CACHE: cache } = process.env
const ROUNDS = 3

async function projectIn(world: World): Promise<string> {
  const npm = await installNpm(world)
  if (given) {
    world.write('home/.npmrc', `cache=${cache}\noffline=true\nupdate-notifier=false\n`)
    world.git(world.home, 'clone', '--quiet', given, 'api')
    return world.path('home/api')
  }
  const packages = Array.from({ length: 300 }, (_, n) => {
    const files = Array.from({ length: 25 }, (__, file) => [
      `lib/${file}.js`,
      `// ${n} ${file}\n`.repeat(500),
    ])
    return [`dep-${n}`, npm.publish(`dep-${n}`, '1.0.0', Object.fromEntries(files))]
  })
  const files = npmFiles(Object.fromEntries(packages), { test: 'node -r dep-0/lib/0 -e 0' })
  return world.repository('api', { ...files, '.gitignore': 'node_modules' })
}

test('a task and a landing with the proposed set-up, against the same commands by hand', async ({
  world,
}) => {
  const repository = await projectIn(world)
  const engine = await TestEngine.start(world)
  const { id } = (await engine.call('projects.add', { path: repository })).project
  const { values } = await engine.call('projects.suggestConfig', { id })
  await engine.call('projects.configure', { id, values, private: true })
  console.log(values)

  let made = 0
  const byHand = (commands: string[]) => {
    const script = [`git worktree add --detach ../hand-${++made}`, `cd ../hand-${made}`, ...commands].join(
      ' && ',
    )
    return timed(() => promisify(execFile)('bash', ['-c', script], { cwd: repository, env: world.env }))
  }
  const [setup, check] = [asList(values.setup), asList(values.check)]
  // This fills npm's own cache.
  await byHand(setup)

  const times: Record<'task' | 'landing' | 'setup' | 'both', number[]> = {
    task: [],
    landing: [],
    setup: [],
    both: [],
  }
  for (let round = 0; round <= ROUNDS; round++) {
    const begun = performance.now()
    const task = await engine.task(repository)
    expect((await setupEnds(engine, task)).state).toBe('done')
    times.task.push(performance.now() - begun)
    times.setup.push(await byHand(setup))
    world.write(`${task.path}/note-${round}.txt`, '')
    const land = async () =>
      expect(await engine.call('tasks.land', { id: task.id })).toMatchObject({ landed: true })
    times.landing.push(await timed(land))
    times.both.push(await byHand([...setup, ...check]))
  }
  report('First task, until it is set up', times.task[0] ?? NaN, median(times.setup))
  report('Each further task', median(times.task.slice(1)), median(times.setup))
  report('A landing with its check', median(times.landing), median(times.both))
  await engine.stop()
})
