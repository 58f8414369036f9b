import { clsx } from 'clsx'
import type { ReactElement } from 'react'
import { useEngine } from '@/engine/store'
import { labelOf } from '@/engine/task-look'
import { HostLabel } from '@/features/hosts/HostLabel'
import { nextActionOf, takeNextAction } from '@/features/overview/next-action'
import { formatDuration } from '@/features/start/races/format'
import { showWithTimeline } from '@/features/tasks/timeline/show'
import { Button } from '@/ui/Button'
import { RowButton } from '@/ui/RowButton'
import { StateIcon } from '@/ui/StateIcon'
import type { Look } from '@/ui/StateIcon'
import { formatMoment, formatTokens } from '@/ui/format'
import { attempt } from '@/ui/overlays'
import { showLanding } from '../landing/LandingDialog'
import { ReceiptFacts } from '../landing/ReceiptFacts'
import { RevertButton, RevertProgress } from '../landing/Revert'
import { ReportNotes } from './ReportNotes'
import type { Line } from './sections'

export function ReportRow({ line, look }: { line: Line; look: Look }): ReactElement {
  const {
    taskId,
    projectId,
    host,
    title,
    outcome,
    text,
    event,
    receipt,
    canRevert = false,
    workMs,
    tokens,
  } = line
  const task = useEngine((state) => state.tasks[taskId])
  const project = useEngine(({ projects }) => Object.keys(projects).length > 1 && projects[projectId]?.name)
  const landed = task && receipt && { task, commit: receipt.commit }
  const hasAction = outcome === 'needs-you' || outcome === 'review' || task?.when === 'held'
  const action = task && hasAction ? nextActionOf(task) : undefined
  const cost = [workMs && formatDuration(workMs), tokens && `${formatTokens(tokens)} tokens`].filter(Boolean)
  return (
    <li className="relative flex items-center gap-3 py-2 pr-2.5 pl-3 first:rounded-t-[7px] last:rounded-b-[7px] hover:bg-hover">
      <span className="mt-0.5 self-start phone:mt-1">
        <StateIcon look={task && outcome === 'not-started' ? labelOf(task).look : look} />
      </span>
      <div className="flex min-w-0 flex-1 flex-col gap-0.5">
        <div className="flex items-center gap-2">
          <RowButton
            className={clsx(outcome === 'reverted' && 'text-soft line-through')}
            onClick={() => (receipt ? showLanding({ taskId, receipt, canRevert }) : showWithTimeline(taskId))}
          >
            {title}
          </RowButton>
          {project && (
            <span className="max-w-32 shrink-0 truncate text-xs text-faint phone:hidden">{project}</span>
          )}
          <HostLabel host={host} />
        </div>
        {receipt ? (
          <ReceiptFacts receipt={receipt} />
        ) : (
          <p className="line-clamp-3 text-xs wrap-anywhere text-soft">{text}</p>
        )}
        {line.reply && (
          <blockquote className="my-0.5 border-l-2 pl-2 text-xs wrap-anywhere whitespace-pre-wrap relative select-text">
            {line.reply}
          </blockquote>
        )}
        <ReportNotes {...line} />
        {landed && <RevertProgress {...landed} />}
      </div>
      {outcome !== 'not-started' && (
        <div className="flex shrink-0 flex-col items-end gap-0.5 text-xs text-faint tabular-nums phone:hidden">
          <time className="leading-4.5">{formatMoment(event.at)}</time>
          <span>{cost.join(' · ')}</span>
        </div>
      )}
      <div className="relative flex w-22 shrink-0 justify-end empty:pointer-events-none phone:w-auto phone:empty:hidden">
        {landed && canRevert && <RevertButton {...landed} look="quiet" />}
        {action && (
          <Button
            look={outcome === 'needs-you' ? 'primary' : 'plain'}
            onClick={() => attempt(() => takeNextAction(task))}
          >
            {action.label}
          </Button>
        )}
      </div>
    </li>
  )
}
