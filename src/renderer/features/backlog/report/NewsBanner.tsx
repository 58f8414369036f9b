import { Sunrise, X } from 'lucide-react'
import { useEffect } from 'react'
import type { ReactElement } from 'react'
import { useEngine } from '@/engine/store'
import { showView } from '@/shell/navigation'
import { useWorkspace } from '@/shell/store'
import { Button, IconButton } from '@/ui/Button'
import { formatMoment } from '@/ui/format'
import { whenLookedAt } from '@/ui/window-focus'
import { missedNewsAt, seeAllNews, useSeenNews } from './news'

/** Offers the report while it has news that the user has missed. */
export function NewsBanner(): ReactElement | null {
  const seen = useSeenNews()
  const newsAt = useEngine((state) => missedNewsAt(state, seen))
  const isShown = useWorkspace(({ view }) => view === 'report')
  // Whoever is going through the report needs no offer of it. One that is left open unattended has no reader.
  useEffect(() => (isShown && newsAt ? whenLookedAt(seeAllNews) : undefined), [isShown, newsAt])
  if (isShown || !newsAt) return null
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
      <IconButton label="Later" onClick={seeAllNews}>
        <X />
      </IconButton>
    </div>
  )
}
