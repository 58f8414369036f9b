import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import type { Need } from '@shared/stage'
import type { Held } from '@/engine/store'
import { useSetupOutput } from '@/features/tasks/TaskBanners'
import { Banner } from '@/ui/Banner'
import { Output } from '@/ui/Output'
import { NEEDS, taskRemedies } from './remedies'

const PLAIN_NEEDS: Need[] = ['failed-start', 'failed-check', 'failed-pull', 'over-budget', 'paused']

/** For the needs that neither a pane nor another banner shows. */
export function NeedBanner({ task }: { task: Held<Task> }): ReactElement | null {
  const { need, reason, setup } = task
  const setupOutput = useSetupOutput(task)
  const remedies = Object.fromEntries(taskRemedies(task).map(({ label, run }) => [label, run]))
  if (need === 'failed-setup' && setup?.state !== 'untrusted')
    return (
      <Banner look="failed" actions={{ ...setupOutput, ...remedies }}>
        {reason}
      </Banner>
    )
  if (!need || !PLAIN_NEEDS.includes(need)) return null
  const output = need === 'failed-check' ? task.checked?.output : task.output
  return (
    <Banner
      look={NEEDS[need].look}
      actions={remedies}
      details={output && <Output text={output} className="max-h-30 bg-canvas" />}
    >
      {reason}
    </Banner>
  )
}
