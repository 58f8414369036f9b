import { useState } from 'react'
import type { ReactElement } from 'react'
import { ableHosts } from '@/engine/backlog'
import { useEngine } from '@/engine/store'
import type { EngineState } from '@/engine/store'
import { showView } from '@/shell/navigation'
import { useWorkspace } from '@/shell/store'
import { Banner } from '@/ui/Banner'
import { formatMoment } from '@/ui/format'

const latestNews = (state: EngineState): number =>
  Math.max(0, ...ableHosts(state).map((host) => state.hosts[host]?.backlog?.newsAt ?? 0))

/** Offers the report while it has news that has not been marked as read. */
export function NewsBanner(): ReactElement | null {
  const newsAt = useEngine(latestNews)
  const isShown = useWorkspace(({ view }) => view === 'report')
  const [seen, setSeen] = useState(0)
  // Whoever is going through the report needs no offer of it.
  if (isShown && newsAt > seen) setSeen(newsAt)
  if (newsAt <= seen) return null
  return (
    <div className="shrink-0 *:border-t *:border-b-0">
      <Banner
        look="landed"
        actions={{ 'Show report': () => showView('report'), Later: () => setSeen(newsAt) }}
      >
        <b className="font-medium">While you were away,</b>{' '}
        <span className="text-soft">work went on by itself, last at {formatMoment(newsAt)}.</span>
      </Banner>
    </div>
  )
}
