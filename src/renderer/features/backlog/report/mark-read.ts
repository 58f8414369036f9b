import { engineOf } from '@/engine/connection'
import { sessionsIn } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import type { HostReport } from './sections'

/** Only up to what was shown, so that nothing newer is lost. Tasks that it told of as landed are read with it. */
export async function markRead({ host, until, lines }: HostReport): Promise<void> {
  const [engine, state] = [engineOf({ host }), useEngine.getState()]
  const unread = lines
    .filter(({ taskId, outcome }) => outcome === 'landed' && state.tasks[taskId]?.stage === 'landed')
    .flatMap(({ taskId }) => sessionsIn(state, taskId).filter((session) => session.unread))
  await Promise.all([
    engine.call('report.markRead', { until }),
    ...unread.map(({ id }) => engine.call('sessions.markRead', { id })),
  ])
}
