import type { ReactElement } from 'react'
import type { Slots } from '@/shell/feature'
import { Button } from '@/ui/Button'
import { showLanding } from './LandingDialog'
import { RevertButton, RevertProgress } from './Revert'

export function TimelineLanding({ task, receipt, isLast }: Slots['landing']): ReactElement {
  const landed = { task, commit: receipt.commit }
  return (
    <div className="mt-1.5 -mr-10 flex flex-wrap items-center gap-1.5 [&>button]:h-6 [&>button]:px-2">
      <Button onClick={() => showLanding({ taskId: task.id, receipt, canRevert: isLast })}>
        What landed
      </Button>
      {isLast && <RevertButton {...landed} />}
      <RevertProgress {...landed} />
    </div>
  )
}
