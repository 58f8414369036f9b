import { Sunrise, X } from 'lucide-react'
import { useState } from 'react'
import type { ReactElement } from 'react'
import { ableHosts } from '@/engine/backlog'
import { useEngine } from '@/engine/store'
import type { EngineState } from '@/engine/store'
import { showView } from '@/shell/navigation'
import { useWorkspace } from '@/shell/store'
import { Button, IconButton } from '@/ui/Button'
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
    <div
      role="status"
      className="flex min-h-9 shrink-0 items-center gap-2 border-t bg-panel pr-3 pl-4 phone:gap-1 phone:py-1 phone:pr-1"
    >
      <Sunrise className="text-accent phone:mr-1" />
      <p className="min-w-0 flex-1 truncate">
        <b className="font-medium">While you were away</b>
        <span className="ml-2 text-soft phone:hidden">
          Unattended work has news, the latest from {formatMoment(newsAt)}.
        </span>
      </p>
      <Button className="h-6.5" onClick={() => showView('report')}>
        Show report
      </Button>
      <IconButton label="Later" onClick={() => setSeen(newsAt)}>
        <X />
      </IconButton>
    </div>
  )
}
