import { useState } from 'react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { plural } from '@shared/text'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { showReview } from '@/features/review/changes/show'
import { DroppedList, DroppedNotice } from '@/features/tasks/Dropped'
import { StakesDialog } from '@/features/tasks/StakesDialog'
import { Notice } from '@/ui/Notice'
import { toast } from '@/ui/overlays'
import { entrantsOf } from './entrants'
import { confirmationsOf, dropsAnything, inspectLosers } from './losers'
import type { Loser } from './losers'

const othersOf = (task: Task): Task[] => entrantsOf(task.raceId).filter(({ id }) => id !== task.id)

function LosersStakes({ losers, host }: { losers: Loser[]; host: string }): ReactElement {
  const dropping = losers.filter(dropsAnything)
  const unchecked = losers.filter(({ problem }) => problem)
  return (
    <>
      {dropping.length + unchecked.length === 0 && <p>Nothing will be dropped.</p>}
      {dropping.length > 0 && (
        <DroppedNotice host={host}>
          {dropping.map(({ id, title, dropped }) => (
            <div key={id} role="group" aria-label={title} className="mt-2.5">
              <p className="-mb-1 font-medium">{title}</p>
              <DroppedList dropped={dropped} />
            </div>
          ))}
        </DroppedNotice>
      )}
      {unchecked.map(({ id, title, problem }) => (
        <Notice key={id} kind="warning">
          “{title}” could not be checked, and is archived only if that drops nothing. {problem}
        </Notice>
      ))}
    </>
  )
}

export function KeepDialog({ task }: { task: Held<Task> }): ReactElement {
  // Counted once, since they are archived one by one while this is still open.
  const [count] = useState(() => othersOf(task).length)

  async function keep(losers: Loser[]): Promise<void> {
    const { problems } = await engineOf(task).call('races.keep', {
      taskId: task.id,
      confirm: confirmationsOf(losers),
    })
    for (const problem of problems) toast(problem, 'error')
    showReview(task, 'changes', 'task')
  }

  return (
    <StakesDialog
      title={`Keep “${task.title}”?`}
      action="Keep"
      question={{
        inspect: () => inspectLosers(othersOf(task), (id) => engineOf(task).call('tasks.inspect', { id })),
        signatureOf: (losers) => JSON.stringify(confirmationsOf(losers)),
        losesAnything: (losers) => losers.some(dropsAnything),
        act: keep,
      }}
      summary={`This stops and archives ${plural(count, 'other task')} of the race. Restore brings an archived task back.`}
    >
      {(losers) => <LosersStakes losers={losers} host={task.host} />}
    </StakesDialog>
  )
}
