import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { useEngine } from '@/engine/store'
import { Banner } from '@/ui/Banner'
import { entrantsOf, showRace } from './entrants'

export function RaceBanner({ task: { raceId } }: { task: Task }): ReactElement | null {
  const count = useEngine((state) => entrantsOf(raceId, state).length)
  if (count < 2) return null
  return (
    <Banner look="idle" actions={{ Compare: () => showRace(raceId) }}>
      This is one of {count} tasks that race on the same prompt.
    </Banner>
  )
}
