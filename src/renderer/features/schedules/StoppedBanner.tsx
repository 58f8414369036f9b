import type { ReactElement } from 'react'
import { plural } from '@shared/text'
import { engineOf } from '@/engine/connection'
import { useSchedules } from '@/engine/schedules'
import { Banner } from '@/ui/Banner'

/** A schedule that stays paused unnoticed would miss every night. */
export function StoppedBanner(): ReactElement | null {
  const stopped = useSchedules().filter(({ pause, isStale }) => pause?.by === 'stop' && !isStale)
  if (stopped.length === 0) return null
  const hosts = [...new Set(stopped.map(({ host }) => host))]
  const actions = {
    'Keep paused': () =>
      Promise.all(stopped.map((one) => engineOf(one).call('schedules.pause', { id: one.id }))),
    Resume: () => Promise.all(hosts.map((host) => engineOf({ host }).call('schedules.resume', {}))),
  }
  return (
    <div className="shrink-0 *:border-t *:border-b-0">
      <Banner look="held" actions={actions}>
        <b className="font-medium">
          {plural(stopped.length, 'schedule')} {stopped.length === 1 ? 'is' : 'are'} paused.
        </b>{' '}
        <span className="text-soft">Stop Everything has paused {stopped.length === 1 ? 'it' : 'them'}.</span>
      </Banner>
    </div>
  )
}
