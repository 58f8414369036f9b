import { setTimeout as observeFor } from 'node:timers/promises'
import { expect, test } from '@playwright/test'
import { socketClient } from '../e2e/support/peers'
import { commandHost } from '../e2e/support/ssh'
import { World } from '../e2e/support/world'
import { median, percentile, report, timed } from './figures'
import { writeLog } from './programs'
import { cpuOver, echoTimes, memoryMb, muster, storedWorld, using } from './rig'

test('ten times the usual size', async () => {
  const measure = async (tasks: number, sessions: number) =>
    using(muster(await storedWorld(tasks)), async (rig) => {
      const log = writeLog(rig.world, 5000)
      const starting = await timed(async () => {
        for (let count = 0; count < sessions; count++) {
          const id = await rig.openHidden(`cat ${log}; read -r`)
          const screen = async () => (await rig.client.call('terminal.read', { id })).text
          await expect.poll(screen, { intervals: [10] }).toContain('request 4999 ')
        }
      })
      await observeFor(45_000)
      const [memory, idle] = [memoryMb(rig), await cpuOver(rig, 20_000)]
      return { launch: rig.launchMs, starting, memory, idle, echo: median(await echoTimes(rig.page, 200)) }
    })
  const [usual, large] = [await measure(200, 20), await measure(2000, 200)]
  const units = { launch: 'ms', starting: 'ms', memory: 'MB', idle: '% of a core', echo: 'ms' }
  for (const [name, unit] of Object.entries(units) as [keyof typeof units, string][])
    report(`2,000 tasks and 200 sessions against 200 and 20, ${name}`, large[name], usual[name], unit)
})

test('ten engines of 50 sessions, against one', async () => {
  // Each changes its state every ten seconds or so, as an agent at work does.
  const agent = `while :; do for state in working idle; do printf '\\033]7501;state=%s\\033\\\\' $state; read -rt $((5 + RANDOM % 10)); done; done`
  const measure = async (engines: number) => {
    const remotes = Array.from({ length: engines - 1 }, () => new World())
    const world = await storedWorld()
    world.settings({
      notifications: false,
      hosts: remotes.map((remote, index) => commandHost(remote, `Host ${index}`)),
    })
    return using(muster(world), async ({ page, client }) => {
      await expect
        .poll(
          async () =>
            (await client.call('hosts.watch', {})).hosts.every(({ state }) => state === 'connected'),
          { timeout: 60_000 },
        )
        .toBe(true)
      for (const one of [world, ...remotes]) {
        const own = socketClient(one)
        const projectId = (await own.call('projects.add', { path: one.bin })).project.id
        for (let number = 0; number < 50; number++) {
          const taskId = (await own.call('tasks.create', { projectId, title: `Task ${number}` })).task.id
          await own.call('sessions.create', { taskId, provider: 'custom', command: ['bash', '-c', agent] })
        }
      }
      await observeFor(15_000)
      return percentile(await echoTimes(page), 0.99)
    }).finally(() => remotes.forEach((remote) => remote.destroy()))
  }
  report('Echo with ten engines, p99', await measure(10), await measure(1))
})
