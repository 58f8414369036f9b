import { clsx } from 'clsx'
import {
  Archive,
  Bot,
  CalendarClock,
  CircleX,
  FileDiff,
  Gauge,
  GitBranch,
  GitCommitHorizontal,
  GitMerge,
  GitPullRequest,
  ListChecks,
  ListOrdered,
  MessageSquareText,
  Pause,
  Plus,
  ScanSearch,
  ShieldBan,
  Wrench,
  X,
} from 'lucide-react'
import type { LucideIcon } from 'lucide-react'
import { useLayoutEffect, useRef } from 'react'
import type { ReactElement, ReactNode } from 'react'
import type { Task } from '@shared/model'
import type { Receipt } from '@shared/review'
import type { TimelineEvent } from '@shared/stage'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { labelOf, reasonOf } from '@/engine/task-look'
import { useEventCount } from '@/engine/use-event-count'
import { Slot } from '@/shell/Slot'
import { PANEL_WIDTH, hidePanel } from '@/shell/panels/store'
import { IconButton } from '@/ui/Button'
import { Loading } from '@/ui/Loading'
import { StateIcon, TONES } from '@/ui/StateIcon'
import { formatMoment } from '@/ui/format'
import { useRefreshed } from '@/ui/use-refreshed'

const ICONS: Record<TimelineEvent['kind'], LucideIcon> = {
  created: Plus,
  backlog: ListOrdered,
  setup: Wrench,
  agent: Bot,
  turn: MessageSquareText,
  check: ListChecks,
  review: ScanSearch,
  landing: GitMerge,
  files: FileDiff,
  commit: GitCommitHorizontal,
  pull: GitPullRequest,
  base: GitBranch,
  schedule: CalendarClock,
  limit: Gauge,
  sandbox: ShieldBan,
  lifecycle: Archive,
  paused: Pause,
  failed: CircleX,
}

declare module '@/shell/feature' {
  interface Slots {
    /** Under a landing in a task's timeline. */
    landing: { task: Held<Task>; receipt: Receipt; isLast: boolean }
  }
}

function Row({ at, kind, text, children }: TimelineEvent & { children: ReactNode }): ReactElement {
  const Icon = ICONS[kind]
  return (
    <li className="relative flex gap-2.5 pb-3.5 not-last:before:absolute not-last:before:top-5 not-last:before:bottom-0.5 not-last:before:left-[6.5px] not-last:before:w-px not-last:before:bg-line-strong">
      <Icon className={clsx('mt-px', kind === 'failed' ? 'text-bad' : 'text-faint')} />
      <div className="min-w-0 flex-1">
        <p className="line-clamp-6 wrap-anywhere text-soft select-text">{text}</p>
        {children}
      </div>
      <time title={new Date(at).toLocaleString()} className="shrink-0 text-faint tabular-nums">
        {formatMoment(at)}
      </time>
    </li>
  )
}

function Events({ task, events }: { task: Held<Task>; events: TimelineEvent[] }): ReactElement {
  const list = useRef<HTMLOListElement>(null)
  const isAtEnd = useRef(true)
  useLayoutEffect(() => {
    if (isAtEnd.current) list.current?.scrollTo(0, list.current.scrollHeight)
  }, [events])
  if (events.length === 0)
    return <p className="flex-1 p-3 text-xs text-faint">Nothing has happened to it yet.</p>
  const lastLanding = events.findLast(({ receipt }) => receipt)
  return (
    <ol
      ref={list}
      aria-label="Events"
      tabIndex={0}
      className="min-h-0 flex-1 overflow-y-auto px-3 pt-3 text-xs -outline-offset-2"
      onScroll={({ currentTarget: own }) =>
        (isAtEnd.current = own.scrollHeight - own.scrollTop - own.clientHeight < 8)
      }
    >
      {events.map((event, index) => (
        <Row key={index} {...event}>
          {event.receipt && (
            <Slot name="landing" task={task} receipt={event.receipt} isLast={event === lastLanding} />
          )}
        </Row>
      ))}
    </ol>
  )
}

/** What has happened to a task, oldest first, and how it stands now. */
export function TimelinePanel({ task }: { task: Held<Task> }): ReactElement {
  const { id } = task
  const revision = useEventCount(task, (event) => event.type === 'timeline.updated' && event.taskId === id)
  const { value, error } = useRefreshed(id, revision, () => engineOf(task).call('tasks.timeline', { id }))
  const { look, word } = labelOf(task)
  return (
    <aside
      id="timeline"
      aria-label="Timeline"
      className="flex shrink-0 flex-col border-l bg-panel phone:absolute phone:inset-0 phone:z-20 phone:w-auto! phone:border-l-0"
      style={{ width: PANEL_WIDTH }}
    >
      <div className="flex h-8.5 shrink-0 items-center justify-between border-b pr-2 pl-3 phone:h-11">
        <h2 className="font-medium">Timeline</h2>
        <IconButton label="Hide timeline" onClick={hidePanel}>
          <X />
        </IconButton>
      </div>
      {value ? (
        <Events task={task} events={value.events} />
      ) : (
        <Loading error={error}>Reading the timeline…</Loading>
      )}
      <div className="grid shrink-0 grid-cols-[auto_1fr] items-center gap-x-2.5 gap-y-0.5 border-t px-3 py-2.5 text-xs">
        <StateIcon look={look} />
        <p className={clsx('font-medium', TONES[look])}>{word}</p>
        <p className="col-start-2 line-clamp-4 wrap-anywhere text-soft">{reasonOf(task)}</p>
      </div>
    </aside>
  )
}
