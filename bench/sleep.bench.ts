import { setTimeout as observeFor } from 'node:timers/promises'
import { test } from '@playwright/test'
import { installClaude, installCodex } from '../e2e/support/agents'
import { ModelServer } from '../e2e/support/model-server'
import { until } from '../e2e/support/until'
import { World } from '../e2e/support/world'
import { median, report, timed } from './figures'
import { baseline, memoryByProcess, memoryMb, muster, storedWorld, using } from './rig'

const SESSIONS = 30
const ROUNDS = 5
const KINDS = (['claude', 'codex'] as const).flatMap((provider) =>
  (['terminal', 'chat'] as const).map((mode) => ({ provider, mode })),
)

test('30 real agents at rest, awake and asleep', async () => {
  const bare = await using(baseline(), (rig) => observeFor(30_000).then(() => memoryByProcess(rig)))
  const [world, model] = [new World(), await ModelServer.start()]
  const path = world.repository('agents')
  installClaude(world, model, [path])
  installCodex(world, model, [path])
  world.settings({ notifications: false, sleepAfterMinutes: 0 })

  await using(muster(await storedWorld(1, false, world)), async (rig) => {
    const { client } = rig
    const reaches = (id: string, isWanted: (session: any) => unknown) =>
      until(async () => isWanted((await client.call('sessions.get', { id })).session), undefined, 60_000)
    const rests = (id: string) =>
      reaches(id, ({ state, outcome, queue }) => state === 'idle' && outcome && !queue)
    const sleepAfter = (sleepAfterMinutes: number) =>
      client.call('settings.update', { values: { sleepAfterMinutes } })
    const projectId = (await client.call('projects.add', { path, trust: true })).project.id
    const ids: string[] = []
    for (let number = 0; number < SESSIONS; number++) {
      const taskId = (await client.call('tasks.create', { projectId, title: `Task ${number}` })).task.id
      const agent = { ...KINDS[number % KINDS.length], taskId, prompt: '[[say Ready]]' }
      const { id } = (await client.call('sessions.create', agent)).session
      await rests(id)
      ids.push(id)
    }
    const everything = async () =>
      observeFor(30_000).then(() =>
        memoryMb(
          rig,
          world.processes().map(({ pid }) => pid),
        ),
      )
    const awake = await everything()
    await sleepAfter(0.01)
    for (const id of ids) await reaches(id, ({ asleep }) => asleep)
    report('Memory of everything, asleep against awake', await everything(), awake, 'MB')
    const own = await memoryByProcess(rig)
    for (const part of ['main', 'page', 'rest'] as const)
      report(`Of that, ${part}, against the baseline with one terminal`, own[part], bare[part], 'MB')

    /** Until the model has the prompt. */
    async function timePrompt(id: string, before?: () => Promise<unknown>): Promise<number> {
      const count = model.turns.length
      const ms = await timed(async () => {
        await before?.()
        await client.call('sessions.prompt', { id, text: '[[say Again]]' })
        await until(() => model.turns.length > count)
      })
      await reaches(id, ({ asleep }) => asleep)
      return ms
    }
    for (const [index, { provider, mode }] of KINDS.entries()) {
      const id = ids[index] ?? ''
      const [woken, resumed]: [number[], number[]] = [[], []]
      for (let round = 0; round < ROUNDS; round++) {
        woken.push(await timePrompt(id))
        await client.call('sessions.stop', { id })
        resumed.push(await timePrompt(id, () => client.call('sessions.resume', { id })))
      }
      report(`Waking ${provider} as a ${mode}, against its resume`, median(woken), median(resumed))
    }
  }).finally(() => model.close())
})
