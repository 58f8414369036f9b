import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import type { Held } from '@/engine/store'
import { isLanding } from '@/engine/task-look'
import { archiveTask } from '@/features/tasks/actions'
import { Banner } from '@/ui/Banner'
import { Output } from '@/ui/Output'
import { askToLand } from './LandDialog'
import { cancelLanding, sendFailure } from './actions'
import { LANDING_LOOKS, canSendFailure, describeLanding, isOvertaken } from './describe'

export function LandingBanner({ task }: { task: Held<Task> }): ReactElement | null {
  const { landing, base } = task
  if (!landing || isOvertaken(task)) return null
  const { state, output } = landing
  return (
    <Banner
      look={LANDING_LOOKS[state]}
      actions={{
        'Send to agent': canSendFailure(task) ? () => sendFailure(task) : undefined,
        'Land again…': state === 'failed' && !task.cannotLand ? () => askToLand(task) : undefined,
        'Archive…': task.stage === 'landed' ? () => archiveTask(task) : undefined,
        [isLanding(task) ? 'Cancel landing' : 'Dismiss']: () => cancelLanding(task),
      }}
      details={state === 'failed' && output && <Output text={output} className="max-h-30 bg-canvas" />}
    >
      {describeLanding(landing, base)}
    </Banner>
  )
}
