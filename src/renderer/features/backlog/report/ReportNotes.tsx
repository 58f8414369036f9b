import { CalendarClock, Gauge, GitPullRequest, ShieldBan } from 'lucide-react'
import type { LucideIcon } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Note, ReportLine } from '@shared/backlog'
import { formatMoment } from '@/ui/format'

const ICONS: Record<Note['kind'], LucideIcon> = {
  pull: GitPullRequest,
  limit: Gauge,
  sandbox: ShieldBan,
  schedule: CalendarClock,
}

/** What was done or refused on the way, with nobody there. */
export function ReportNotes({
  notes = [],
  moreNotes,
}: Pick<ReportLine, 'notes' | 'moreNotes'>): ReactElement | null {
  if (notes.length === 0) return null
  return (
    <div className="mt-0.5 flex flex-col gap-0.5 text-xs text-faint">
      {notes.map(({ at, kind, text }, index) => {
        const Icon = ICONS[kind]
        return (
          <p key={index} className="flex gap-1.5">
            <Icon className="mt-0.5 size-3!" />
            <span className="line-clamp-2 min-w-0 wrap-anywhere phone:line-clamp-5">
              <time className="tabular-nums">{formatMoment(at)}</time> · {text}
            </span>
          </p>
        )
      })}
      {moreNotes && <p className="pl-4.5">and {moreNotes} more in its timeline</p>}
    </div>
  )
}
