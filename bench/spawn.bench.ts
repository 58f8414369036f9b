// It measures inside the app, where both the size of the process and its file watches count.
import { test } from '@playwright/test'
import { until } from '../e2e/support/until'
import { readProc } from '../e2e/support/world'
import { report } from './figures'
import { profileOf } from './profile'
import { muster, using } from './rig'

const [TASKS, FOLDERS, STARTS] = [10, 2500, 200]

test('starting a process, with no task and with ten of 2,500 folders', () =>
  using(muster(), async ({ world, client, electron }) => {
    const pid = await electron.evaluate(() => process.pid)
    const mainThreadMs = () => Number(readProc(pid, `task/${pid}/schedstat`).split(' ')[0]) / 1e6
    async function measure(): Promise<number> {
      let before = mainThreadMs()
      const isQuiet = async () => {
        await new Promise((resolve) => setTimeout(resolve, 1000))
        return -before + (before = mainThreadMs()) < 10
      }
      await until(isQuiet, undefined, 120_000)
      const times = await profileOf(electron, async () => {
        for (let count = 0; count < STARTS; count++)
          await client.call('command.exec', { command: ['true'], cwd: world.home })
      })
      return (times.get('spawnPiped') ?? NaN) / STARTS
    }

    const alone = await measure()
    const files = Object.fromEntries(
      Array.from({ length: FOLDERS }, (_, at) => [`${at % 50}/${at}/file`, '']),
    )
    const projectId = (await client.call('projects.add', { path: world.repository('wide', files) })).project
      .id
    for (let number = 0; number < TASKS; number++) {
      const taskId = (await client.call('tasks.create', { projectId, title: `Task ${number}` })).task.id
      await client.call('sessions.create', { taskId, provider: 'shell' })
    }
    report('Main thread to start a process, against that with no task', await measure(), alone)
  }))
