import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import type { Params } from '@shared/contract'
import type { ScheduledTask } from '@shared/schedule-contract'
import type { ScheduleEvent } from '@shared/schedules'
import type { TestEngine } from './engine'
import { until } from './until'
import { ELECTRON } from './world'
import type { World } from './world'

export const EACH_SECOND = '* * * * * *'
/** Months away, whenever the tests run. */
export const farOff = (): string => `0 0 1 ${((new Date().getMonth() + 6) % 12) + 1} *`

/** Once a minute, beginning in three seconds. */
export const soon = (): string => `${(new Date().getSeconds() + 3) % 60} * * * * *`

export async function scheduleChat(
  engine: TestEngine,
  cron: string,
  task: ScheduledTask,
  more: Partial<Params<'schedules.create'>> = {},
) {
  const request = { cron, task: { provider: 'stub', mode: 'chat' as const, ...task }, ...more }
  return (await engine.call('schedules.create', request)).schedule
}

export const scheduleNow = async (engine: TestEngine, { id }: { id: string }) =>
  (await engine.call('schedules.list', {})).schedules.find((one) => one.id === id)

export const runsOf = async (engine: TestEngine, { id }: { id: string }) =>
  (await engine.call('tasks.list', {})).tasks.filter(({ scheduled }) => scheduled?.scheduleId === id)

export const historyHas = (
  engine: TestEngine,
  schedule: { id: string },
  kind: ScheduleEvent['kind'],
  count = 1,
) =>
  until(
    async () =>
      (await scheduleNow(engine, schedule))?.history.findLast(
        (one) => one.kind === kind && one.count >= count,
      ),
    async () => `${kind} in ${JSON.stringify(await scheduleNow(engine, schedule))}\n${engine.stderr}`,
  )

/** Waits until a run has been looked at for archiving itself. */
export const runIsOver = (engine: TestEngine, task: { id: string }) =>
  until(
    async () =>
      (await engine.call('tasks.list', {})).tasks.find(
        ({ id, scheduled }) => id === task.id && scheduled?.isOver,
      ),
    () => `${JSON.stringify(engine.latest(task))}\n${engine.stderr}`,
  )

const REWRITE = `const [path, ...values] = process.argv.slice(1)
new (require('node:sqlite').DatabaseSync)(path)
  .prepare('UPDATE schedules SET data = json_patch(data, ?) WHERE id = ?').run(...values)`

/** While no engine runs. The Node that runs Playwright may have no SQLite. */
export function rewriteSchedule(world: World, { id }: { id: string }, changes: object): void {
  const args = ['-e', REWRITE, join(world.data, 'muster.db'), JSON.stringify(changes), id]
  execFileSync(ELECTRON, args, { env: { ELECTRON_RUN_AS_NODE: '1' }, stdio: 'pipe' })
}
