import type { scheduleMethods } from '@shared/schedule-contract'
import type { Schedules } from '../../work/schedules/schedules'
import type { Connection } from '../rpc/connection'
import { afterRecovery } from '../rpc/rpc'
import type { Handlers } from '../rpc/rpc'

type ScheduleHandlers = Pick<Handlers<Connection>, keyof typeof scheduleMethods>

interface Needed {
  work: { schedules: Schedules }
  recovered: Promise<void>
}

export function scheduleHandlers({ work: { schedules }, recovered }: Needed): ScheduleHandlers {
  return afterRecovery<ScheduleHandlers>(recovered, {
    'schedules.create': async (request) => ({ schedule: await schedules.create(request) }),
    'schedules.list': () => ({ schedules: schedules.list() }),
    'schedules.update': async (request) => ({ schedule: await schedules.update(request) }),
    'schedules.pause': async ({ id }) => ({ schedule: await schedules.pause(id) }),
    'schedules.resume': ({ id }) => ({ schedules: schedules.resume(id) }),
    'schedules.run': async ({ id }) => ({ task: await schedules.runNow(id) }),
    'schedules.remove': async ({ id }) => (await schedules.remove(id), {}),
  })
}
