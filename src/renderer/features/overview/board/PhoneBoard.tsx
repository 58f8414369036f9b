import { useMemo, useState } from 'react'
import type { ReactElement } from 'react'
import { backlogOf, slotsInUse } from '@/engine/backlog'
import { useHostNames } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import { STAGE_LABELS } from '@/engine/task-look'
import { LostBar } from '@/features/hosts/LostBar'
import { PhoneProjects } from '@/features/projects/upstream/PhoneProjects'
import { Slot } from '@/shell/Slot'
import { TitleBar } from '@/shell/TitleBar'
import { Button } from '@/ui/Button'
import { Empty } from '@/ui/Empty'
import { StateIcon } from '@/ui/StateIcon'
import { Card } from './Card'
import { COLUMNS, boardColumns } from './columns'

/** A backlog can hold thousands. */
const WAITING_AT_ONCE = 20

/** The board in one column, with what needs the user at the top. */
export function PhoneBoard(): ReactElement {
  const engine = useEngine()
  const columns = useMemo(() => boardColumns(engine, ''), [engine])
  const [mostWaiting, setMostWaiting] = useState(WAITING_AT_ONCE)
  const { waiting } = backlogOf(engine)
  const groups = COLUMNS.map(({ stage }, index) => ({
    ...STAGE_LABELS[stage],
    stage,
    ids: columns[index] ?? [],
  })).filter(({ ids }) => ids.length > 0)
  return (
    <>
      <TitleBar>
        <h1 className="mr-auto font-semibold">Board</h1>
        {waiting > 0 && <Slot name="backlogTools" />}
      </TitleBar>
      {useHostNames().map((host) => (
        <LostBar key={host} host={host} consequence="Its tasks are out of date." />
      ))}
      <div className="flex min-h-0 flex-1 flex-col overflow-y-auto bg-panel px-3 pb-3">
        {groups.length === 0 ? (
          <Empty title="No tasks yet" text="Start one with New task, below." />
        ) : (
          <div role="listbox" aria-label="Tasks by stage" tabIndex={0} className="outline-none">
            {groups.map(({ word: title, look, stage, ids }) => (
              <div key={title} role="group" aria-label={title} className="flex flex-col gap-2">
                <p className="flex items-center gap-2 px-1 pt-4 font-medium">
                  <StateIcon look={look} />
                  {title}
                  <span className="font-normal text-faint tabular-nums">{ids.length}</span>
                  {stage === 'backlog' && (
                    <span className="ml-auto text-xs font-normal text-faint">
                      {slotsInUse(engine)} in use
                    </span>
                  )}
                </p>
                {(stage === 'backlog' ? ids.slice(0, mostWaiting) : ids).map((id) => (
                  <Card key={id} id={id} isSelected={false} />
                ))}
              </div>
            ))}
          </div>
        )}
        {waiting > mostWaiting && (
          <Button className="mt-2" onClick={() => setMostWaiting(mostWaiting + WAITING_AT_ONCE)}>
            Show more of the backlog
          </Button>
        )}
        <PhoneProjects />
      </div>
    </>
  )
}
