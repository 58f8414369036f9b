import { setTimeout as delay } from 'node:timers/promises'
import { expect } from '@playwright/test'
import { installStub } from '../support/agents'
import { App, test } from '../support/app'
import { mountSmallDisk, unmount } from '../support/disk'
import { socketClient } from '../support/peers'
import { checkIntegrity, describeTasks, findProblems, footprint } from '../support/soak/checks'
import type { Scene } from '../support/soak/checks'
import { FAULTS } from '../support/soak/faults'
import { projectConfig } from '../support/soak/programs'
import { CANARY, Dice, User, listAll } from '../support/soak/user'
import { World } from '../support/world'

const FAULT_COUNT = Number(process.env.MUSTER_SOAK_FAULTS ?? 21)
const SEED = process.env.MUSTER_TEST_SEED ?? '7501'

async function measureAtRest(scene: Scene) {
  scene.user.tellAll('stop')
  await scene.client.call('engine.stopEverything', {})
  await expect.poll(() => findProblems(scene)).toEqual([])
  return footprint(scene)
}

test(
  `${FAULT_COUNT} faults among random work leave no orphan, loss, damage, wrong stage, stuck work or growth`,
  { tag: '@slow' },
  async ({ remote: notes, model }) => {
    test.setTimeout(120_000 + FAULT_COUNT * 10_000)
    const disk = notes.path('bin')
    const hasOwnDisk = mountSmallDisk(disk)
    const world = new World(disk)
    installStub(world, model)
    const dice = new Dice(SEED)
    const app = await App.launch(world)
    const client = socketClient(world)
    const repository = world.repository('api', { 'muster.json': JSON.stringify(projectConfig(notes)) })
    const { project } = await client.call('projects.add', { path: repository, trust: true })
    const scene: Scene = {
      app,
      client,
      world,
      repository,
      notes,
      model,
      user: new User(world, dice, project.id, notes),
    }
    const done: Record<string, number> = {}

    async function suffer(count: number, kinds: string[]) {
      for (let round = 0, left = count; left > 0; round++) {
        // Each kind comes up once before chance takes over.
        const kind = kinds[round] ?? dice.pick(kinds) ?? ''
        const acting = scene.user.act(scene.client)
        // Not a wait: it decides at which step of the actions the fault strikes.
        await delay(dice.below(150))
        const strike = () => Promise.all([FAULTS[kind]?.(scene, dice), acting])
        const hasStruck = (await test.step(kind, strike, { timeout: 60_000 }))[0] !== false
        const message = `after ${kind}, with ${JSON.stringify(done)} before it and the seed ${SEED}`
        await expect.poll(() => findProblems(scene), { message, intervals: [50, 100, 250] }).toEqual([])
        expect(await checkIntegrity(scene.app), message).toBe('ok')
        if (hasStruck) [done[kind], left] = [(done[kind] ?? 0) + 1, left - 1]
      }
    }

    try {
      for (let round = 0; round < 8; round++) await scene.user.act(client)
      const kinds = Object.keys(FAULTS).filter((kind) => hasOwnDisk || kind !== 'disk')
      const third = Math.ceil(FAULT_COUNT / 3)
      await suffer(third, kinds)
      // Growth shows only in an engine that lives on.
      const milder = kinds.filter((kind) => kind !== 'engine')
      await suffer(third, milder)
      if ((await scene.app.read(() => parseInt(process.versions.electron))) === 41) {
        console.log('Skipped the tray while growth is measured: Electron 41.1 never frees a replaced menu.')
        world.settings({ tray: false })
      }
      const before = await measureAtRest(scene)
      await suffer(third, milder)
      const after = await measureAtRest(scene)

      console.log(
        JSON.stringify({
          faults: done,
          ...scene.user.counts,
          landings: scene.user.landed.length,
          before,
          after,
        }),
      )
      expect(after.descriptors).toBeLessThanOrEqual(before.descriptors + 10)
      expect(after.heapMb).toBeLessThan(before.heapMb + 3)
      expect((await listAll(scene.client)).tasks.length).toBeGreaterThan(0)
      expect(scene.user.counts.acknowledged).toBeGreaterThan(scene.user.counts.actions / 2)
      expect(world.read('data/logs/muster.log')).not.toContain(CANARY)
      await scene.app.quit()
      await expect.poll(() => world.processes()).toEqual([])
    } catch (error) {
      console.log(world.read('data/logs/muster.log').slice(-5000))
      console.log(await describeTasks(scene).catch(String))
      throw error
    } finally {
      world.destroy()
      unmount(disk)
    }
  },
)
