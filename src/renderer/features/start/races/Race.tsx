import { useCallback, useState } from 'react'
import type { ReactElement } from 'react'
import { useShallow } from 'zustand/react/shallow'
import type { Task } from '@shared/model'
import { engineOf } from '@/engine/connection'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { ViewOptions } from '@/features/review/changes/ViewOptions'
import { TitleBar } from '@/shell/TitleBar'
import { Empty } from '@/ui/Empty'
import { useRefreshed } from '@/ui/use-refreshed'
import { Entrant } from './Entrant'
import { entrantsOf } from './entrants'

/** An entrant's title is the race's, then its agent in brackets, until the user renames it. */
function partsOf({ title }: Task): { subject: string; name: string } {
  const [, subject = title, name = title] = /^(.*) \((.+)\)$/.exec(title) ?? []
  return { subject, name }
}

/** The entrants of a race, side by side. */
export function Race({ id }: { id: string }): ReactElement {
  const tasks = useEngine(useShallow((state) => entrantsOf(id, state)))
  const first: Held<Task> | undefined = tasks[0]
  // Tokens are counted again when an agent has worked, and once more after its check.
  const progress = tasks.map(({ workMs, checked }) => `${workMs} ${checked?.state}`).join()
  const { value } = useRefreshed(first ? id : '', progress, () =>
    engineOf(first).call('races.compare', { id }),
  )
  const [rowCounts, setRowCounts] = useState<Record<string, number>>({})
  const noteRows = useCallback(
    (taskId: string, count: number) => setRowCounts((all) => ({ ...all, [taskId]: count })),
    [],
  )

  return (
    <>
      <TitleBar>
        <h1 className="mr-auto min-w-0 truncate font-semibold">
          <span className="font-normal text-faint">Race{first && ' / '}</span>
          {first && partsOf(first).subject}
        </h1>
        <ViewOptions />
      </TitleBar>
      {!first && <Empty title="This race is over" text="Its tasks have been archived or deleted." />}
      {first && (
        <div className="flex min-h-0 flex-1 divide-x overflow-x-auto">
          {tasks.map((task) => (
            <Entrant
              key={task.id}
              task={task}
              name={partsOf(task).name}
              tokens={value?.entrants.find((entrant) => entrant.task.id === task.id)?.tokens}
              treeRowCount={Math.max(1, ...Object.values(rowCounts))}
              onTreeRows={noteRows}
            />
          ))}
        </div>
      )}
    </>
  )
}
