import { TestEngine } from '../engine'
import type { ModelServer } from '../model-server'
import { redeem } from '../peers'
import { until } from '../until'
import type { World } from '../world'
import { installFixtureAgents, packFixture } from './fixture'
import {
  makeArchive,
  makeLandings,
  makeRace,
  makeRemovedProject,
  makeReviewedTask,
  startSlowLanding,
} from './make-files'
import { makeSessions } from './make-sessions'
import { WINDOW_KEYS, arrangeWindow } from './make-window'

/** These commands fail or hang until a test creates the file. */
const IS_ONLINE = 'test -e ~/online'
const CHECK = `while test -e slow && ! ${IS_ONLINE}; do sleep 0.1; done; echo checked; test ! -e broken`

async function pair(engine: TestEngine) {
  const origin = (await engine.call('web.status', {})).origins.at(-1)
  const answer = await redeem((await engine.call('web.pair', { origin })).link)
  const { token } = (await answer.json()) as { token: string }
  return { token, cookie: answer.headers.get('set-cookie')?.split(';')[0] ?? '' }
}

/** Uses the built engine and window for a while, kills the engine, and packs what is left. */
export async function makeFixture(world: World, model: ModelServer): Promise<void> {
  installFixtureAgents(world, model)
  const api = world.repository('api', {
    'README.md': '# Example\n',
    '.gitignore': '.env\n',
    'muster.json': JSON.stringify({ check: CHECK }),
  })
  const site = world.repository('site', {
    'muster.json': JSON.stringify({ setup: IS_ONLINE, beforeTurn: IS_ONLINE }),
  })
  // Setting this aside leaves a notice.
  world.write('data/settings.json', '\0'.repeat(50))

  let engine = await TestEngine.start(world)
  const profiles = [{ name: 'Careful', provider: 'zot', env: { CARE: 'much' } }]
  await engine.call('settings.update', { values: { fontSize: 15, web: true, webPort: 0, profiles } })
  const trusted = async (path: string) =>
    (await engine.call('projects.add', { path, trust: true })).project.id
  const projects = { api: await trusted(api), site: await trusted(site) }
  await makeArchive(engine, api)
  const { chat, ...reviewed } = await makeReviewedTask(engine, api)
  await makeLandings(engine, api)
  const raceId = await makeRace(engine, projects.api)
  const removed = await makeRemovedProject(engine)
  const unready = await engine.task(site, { title: 'Failed set-up' })
  await until(() => engine.latest(unready)?.setup?.state === 'failed')
  const held = { projectId: projects.site, title: 'Held start', prompt: 'Begin at last' }
  const started = (await engine.call('tasks.start', { ...held, provider: 'zot', mode: 'chat' })).task
  await until(() => engine.latest(started)?.need === 'failed-setup' && engine.latest(started)?.sessionId)
  const once = await engine.task(api, { title: 'Asked once', requestId: 'remembered' })
  const command = await engine.run('echo last words; exit 3', { taskId: once.id })
  await engine.reaches(command, { state: 'exited' })
  const nightly = { projectId: projects.api, prompt: 'Look around', provider: 'zot', mode: 'chat' } as const
  const timing = { cron: '30 2 * * *', timeZone: 'Europe/Berlin' }
  const { schedule } = await engine.call('schedules.create', { ...timing, task: nightly })
  await engine.call('schedules.pause', { id: schedule.id })
  const device = await pair(engine)
  await engine.stop()

  await arrangeWindow(world)

  engine = await TestEngine.start(world)
  await engine.call('sessions.restore', {})
  const shell = (await engine.call('sessions.list', {})).sessions.find((one) => one.provider === 'shell')
  if (!shell) throw new Error('The window opened no shell.')
  await engine.sees(shell.id, /\$$/)
  await engine.type(shell.id, 'echo kept$((1+1))\r')
  const sessions = { ...(await makeSessions(engine, model, api, site)), chat, command, shell: shell.id }
  await startSlowLanding(engine, api)
  await until(() => world.savedScreens().includes('kept2'))

  const tasks = [...(await engine.call('tasks.list', {})).tasks, ...removed.tasks]
  const clientState: Record<string, string> = {}
  for (const key of WINDOW_KEYS) clientState[key] = (await engine.call('client.load', { key })).value ?? ''
  const { engineId } = await engine.call('initialize', {})
  const { format } = await engine.call('engine.status', {})
  await engine.kill()
  await until(() => world.processes().length === 0)

  packFixture(world, format, {
    madeAt: Date.now(),
    engineId,
    projects: { ...projects, retired: removed.projectId },
    tasks: Object.fromEntries(tasks.map(({ id, title }) => [title, id])),
    sessions,
    raceId,
    clientState,
    ...reviewed,
    ...device,
  })
}
