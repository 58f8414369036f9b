import { useEffect } from 'react'
import type { ReactElement, ReactNode } from 'react'
import type { Task } from '@shared/model'
import { isBeingMade } from '@/engine/checkout'
import type { Held } from '@/engine/store'
import { labelOf, summaryOf } from '@/engine/task-look'
import { FileBrowser } from '@/features/review/changes/FileBrowser'
import { treeRows } from '@/features/review/changes/tree'
import { useChanges } from '@/features/review/changes/use-changes'
import { CheckResult } from '@/features/review/landing/CheckResult'
import { showWorkspace } from '@/shell/navigation'
import { Button } from '@/ui/Button'
import { ChangeSize } from '@/ui/ChangeSize'
import { Empty } from '@/ui/Empty'
import { Loading } from '@/ui/Loading'
import { Notice } from '@/ui/Notice'
import { StateIcon, TONES } from '@/ui/StateIcon'
import { formatTokens } from '@/ui/format'
import { openDialog } from '@/ui/overlays'
import { KeepDialog } from './KeepDialog'
import { formatDuration } from './format'

function Figure({ name, children }: { name: string; children: ReactNode }): ReactElement {
  return (
    <div data-figure={name}>
      <dt className="text-xs text-faint">{name}</dt>
      <dd className="flex h-6 items-center whitespace-nowrap tabular-nums">{children || '–'}</dd>
    </div>
  )
}

interface Props {
  task: Held<Task>
  name: string
  tokens?: number
  /** The most rows that any entrant's tree has, and a way to tell of this one's. */
  treeRowCount: number
  onTreeRows: (taskId: string, count: number) => void
}

/** One column of a race. */
export function Entrant({ task, name, tokens, treeRowCount, onTreeRows }: Props): ReactElement {
  const { look, word } = labelOf(task)
  const isWorking = task.stage === 'working' || task.need === 'request'
  const { value: changes, error } = useChanges(task, { scope: 'task' })
  useEffect(() => onTreeRows(task.id, treeRows(changes?.files ?? []).length), [task.id, changes, onTreeRows])

  return (
    <section aria-label={name} className="flex min-w-90 flex-1 basis-0 flex-col">
      <div className="flex h-12 shrink-0 items-center gap-2 pr-2 pl-3">
        <h2 className="truncate text-base font-semibold">{name}</h2>
        <StateIcon look={look} />
        <span data-state-word className={`mr-auto text-xs whitespace-nowrap ${TONES[look]}`}>
          {word}
        </span>
        <Button look={look === 'waiting' ? 'primary' : 'quiet'} onClick={() => showWorkspace(task.id)}>
          Open
        </Button>
        <Button onClick={() => openDialog(<KeepDialog task={task} />)}>Keep…</Button>
      </div>
      <div className="flex shrink-0 items-end gap-2 border-b pr-2 pb-2 pl-3">
        <dl className="mr-auto flex gap-5">
          <Figure name="Time">
            {task.workMs ? `${formatDuration(task.workMs)}${isWorking ? '+' : ''}` : undefined}
          </Figure>
          <Figure name="Tokens">{tokens && formatTokens(tokens)}</Figure>
          <Figure name="Changes">{task.changes?.files && <ChangeSize changes={task.changes} />}</Figure>
        </dl>
        <CheckResult task={task} isStale={changes !== undefined && task.checked?.tree !== changes.to} />
      </div>
      {task.warnings.length > 0 && (
        <Notice kind="warning" className="m-2">
          {task.warnings.join(' ')}
        </Notice>
      )}
      {isBeingMade(task) ? (
        <Empty title={task.need ? 'Not started' : 'Getting ready'} text={task.reason} />
      ) : !changes || error ? (
        <Loading error={error}>Reading the changes…</Loading>
      ) : changes.files.length === 0 ? (
        <Empty title={isWorking ? 'No changes yet' : 'No changes'} text={summaryOf(task)} />
      ) : (
        <FileBrowser task={task} changes={changes} name={`race ${task.raceId}`} treeRowCount={treeRowCount} />
      )}
    </section>
  )
}
