import { CheckCheck } from 'lucide-react'
import { useEffect, useRef, useState } from 'react'
import type { ReactElement } from 'react'
import type { ScheduleNews } from '@shared/schedules'
import { machineName } from '@/engine/host-names'
import { useHostNames } from '@/engine/selectors'
import type { Held } from '@/engine/store'
import { LostBar } from '@/features/hosts/LostBar'
import { Slot } from '@/shell/Slot'
import { TitleBar } from '@/shell/TitleBar'
import { ActionButton } from '@/ui/ActionButton'
import { Empty } from '@/ui/Empty'
import { Loading } from '@/ui/Loading'
import { Notice } from '@/ui/Notice'
import { stepRow } from '@/ui/RowButton'
import { Segmented } from '@/ui/Segmented'
import { formatMoment } from '@/ui/format'
import { onKeys } from '@/ui/keys'
import { useOverlays } from '@/ui/overlays'
import { ReportSection } from './ReportSection'
import { ReportTotals } from './ReportTotals'
import { markRead } from './mark-read'
import { sectionsOf, totalsOf } from './sections'
import { useReports } from './use-reports'

declare module '@/shell/feature' {
  interface Slots {
    /** In the report, after what needs the user. */
    reportedSchedules: { news: Held<ScheduleNews>[] }
  }
}

const DAY_MS = 86_400_000
const SPANS = { Unread: undefined, '24 hours': DAY_MS, '7 days': 7 * DAY_MS }
type Span = keyof typeof SPANS

export function ReportPage(): ReactElement {
  const [span, setSpan] = useState<Span>('Unread')
  const { reports, failures, isLoading } = useReports(SPANS[span])
  const sections = sectionsOf(reports)
  const news = reports.flatMap(({ host, schedules = [] }) => schedules.map((one) => ({ ...one, host })))
  const urgent = sections[0]?.outcome === 'needs-you' ? 1 : 0
  const hasDialog = useOverlays((state) => state.dialog !== undefined)
  const page = useRef<HTMLDivElement>(null)
  const lastLine = useRef<HTMLElement>(undefined)

  useEffect(() => {
    if (!hasDialog) (lastLine.current?.isConnected ? lastLine.current : page.current)?.focus()
  }, [hasDialog])

  return (
    <>
      <TitleBar>
        <h1 className="mr-auto truncate font-semibold">While you were away</h1>
        {reports.length > 0 && (
          <ActionButton run={() => Promise.all(reports.map(markRead))}>
            <CheckCheck className="phone:hidden" />
            Mark as read
          </ActionButton>
        )}
      </TitleBar>
      {useHostNames().map((host) => (
        <LostBar key={host} host={host} consequence="What happened there is missing here." />
      ))}
      <div
        ref={page}
        role="group"
        aria-label="Report"
        tabIndex={0}
        className="min-h-0 flex-1 overflow-y-auto outline-none"
        onKeyDown={onKeys({ ArrowDown: () => stepRow(1), ArrowUp: () => stepRow(-1) })}
        onFocus={({ target }) =>
          (lastLine.current = target.matches('[data-row-button]') ? target : undefined)
        }
      >
        <div className="mx-auto flex min-h-full max-w-220 flex-col gap-5 px-6 pt-4 pb-6 *:shrink-0 phone:px-3">
          <div className="-mb-2 flex flex-wrap items-center justify-between gap-2">
            <p className="px-0.5 text-soft">
              {reports.length > 0 && `Since ${formatMoment(Math.min(...reports.map(({ since }) => since)))}`}
            </p>
            <Segmented
              label="Period"
              choices={Object.keys(SPANS) as Span[]}
              value={span}
              onChange={setSpan}
            />
          </div>
          {failures.map(({ host, error }) => (
            <Notice key={host} kind="error">
              The report of {machineName(host)} could not be read. {error}
            </Notice>
          ))}
          {sections.length > 0 && <ReportTotals {...totalsOf(reports)} />}
          {sections
            .map((section) => <ReportSection key={section.outcome} {...section} />)
            .toSpliced(urgent, 0, <Slot key="schedules" name="reportedSchedules" news={news} />)}
          {isLoading && <Loading>Reading what happened…</Loading>}
          {!isLoading && sections.length + news.length + failures.length === 0 && (
            <Empty
              title="Nothing new"
              text="Queue tasks and walk away. What landed, what needs you and what never started will be here when you are back."
            />
          )}
        </div>
      </div>
    </>
  )
}
