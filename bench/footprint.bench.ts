import { setTimeout as observeFor } from 'node:timers/promises'
import { expect, test } from '@playwright/test'
import which from 'which'
import { World } from '../e2e/support/world'
import { median, report } from './figures'
import { TUI, writeLog } from './programs'
import { baseline, cpuOver, memoryMb, muster, storedWorld, timeLaunch, using } from './rig'
import type { Launch, Rig } from './rig'

/** Long enough for quiet terminals to be parked, and for V8 to tidy up. */
const SETTLE_MS = 45_000

test('memory with one terminal, and with a hundred more', async () => {
  const measure = async (rig: Rig) => {
    await observeFor(SETTLE_MS)
    const one = memoryMb(rig)
    const log = writeLog(rig.world, 5000)
    for (let count = 0; count < 100; count++) await rig.openHidden(`cat ${log}; read -r`)
    await observeFor(SETTLE_MS)
    return { one, further: (memoryMb(rig) - one) / 100 }
  }
  const [base, own] = [await using(baseline(), measure), await using(muster(), measure)]
  report('Memory with one terminal', own.one, base.one, 'MB')
  report('Each further hidden terminal', own.further, base.further, 'MB')
})

test('idle with 20 tasks', async () => {
  const measure = (rig: Rig) =>
    observeFor(SETTLE_MS).then(() => rig.world.write('git-calls', '') && cpuOver(rig, 30_000))
  const world = new World()
  world.script('git', `echo >> ${world.path('git-calls')}; exec ${which.sync('git')} "$@"`)
  const own = await using(muster(await storedWorld(20, true, world)), async (rig) => {
    for (const { id: taskId } of (await rig.client.call('tasks.list', {})).tasks.slice(1))
      await rig.client.call('sessions.create', { taskId, provider: 'shell' })
    const share = await measure(rig)
    expect(world.read('git-calls')).toBe('')
    return share
  })
  report('Idle with 20 tasks and their shells', own, await using(baseline(), measure), '% of a core')
})

test('20 hidden programs that redraw', async () => {
  const measure = async (rig: Rig) => {
    for (let count = 0; count < 20; count++) await rig.openHidden(TUI)
    await observeFor(10_000)
    return cpuOver(rig, 20_000)
  }
  report(
    '20 hidden TUIs at 10 Hz',
    await using(muster(), measure),
    await using(baseline(), measure),
    '% of a core',
  )
})

test('launch with 200 stored tasks', async () => {
  const [own, base]: [Launch[], Launch[]] = [[], []]
  const world = await storedWorld(200, true)
  const first = await timeLaunch(world)
  for (let round = 0; round < 11; round++) {
    own.push(await timeLaunch(world))
    base.push(await using(baseline(), async (rig) => rig))
  }
  world.destroy()
  const medians = (read: (launch: Launch) => number) =>
    [median(own.map(read)), median(base.map(read))] as const
  const [ownMs, baseMs] = medians(({ launchMs }) => launchMs)
  report('Launch to a prompt', ownMs, baseMs)
  for (const [at, until] of ['the page is asked for', 'its scripts have run', 'the prompt'].entries())
    report(`Of that, until ${until}`, ...medians(({ phases }) => phases[at] ?? NaN))
  report('The first launch, with no compiled code cached', first.launchMs, baseMs)
})
