import { useMemo } from 'react'
import type { ReactElement } from 'react'
import { useHostNames } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import { STAGE_LABELS } from '@/engine/task-look'
import { LostBar } from '@/features/hosts/LostBar'
import { PhoneProjects } from '@/features/projects/upstream/PhoneProjects'
import { TitleBar } from '@/shell/TitleBar'
import { Empty } from '@/ui/Empty'
import { StateIcon } from '@/ui/StateIcon'
import { Card } from './Card'
import { COLUMNS, boardColumns } from './columns'

/** The board in one column, with what needs the user at the top. */
export function PhoneBoard(): ReactElement {
  const engine = useEngine()
  const columns = useMemo(() => boardColumns(engine, ''), [engine])
  const groups = COLUMNS.map(({ stage }, index) => ({
    ...STAGE_LABELS[stage],
    ids: columns[index] ?? [],
  })).filter(({ ids }) => ids.length > 0)
  return (
    <>
      <TitleBar>
        <h1 className="font-semibold">Board</h1>
      </TitleBar>
      {useHostNames().map((host) => (
        <LostBar key={host} host={host} consequence="Its tasks are out of date." />
      ))}
      <div className="flex min-h-0 flex-1 flex-col overflow-y-auto bg-panel px-3 pb-3">
        {groups.length === 0 ? (
          <Empty title="No tasks yet" text="Start one with New task, below." />
        ) : (
          <div role="listbox" aria-label="Tasks by stage" tabIndex={0} className="outline-none">
            {groups.map(({ word: title, look, ids }) => (
              <div key={title} role="group" aria-label={title} className="flex flex-col gap-2">
                <p className="flex items-center gap-2 px-1 pt-4 font-medium">
                  <StateIcon look={look} />
                  {title}
                  <span className="font-normal text-faint tabular-nums">{ids.length}</span>
                </p>
                {ids.map((id) => (
                  <Card key={id} id={id} isSelected={false} />
                ))}
              </div>
            ))}
          </div>
        )}
        <PhoneProjects />
      </div>
    </>
  )
}
