import { ListChecks } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import type { Held } from '@/engine/store'
import { Button } from '@/ui/Button'
import { FormDialog } from '@/ui/FormDialog'
import { Output } from '@/ui/Output'
import { StateIcon } from '@/ui/StateIcon'
import { attempt, openDialog } from '@/ui/overlays'
import { runCheck } from './actions'

/** A button that runs the project's check in a task, and then shows how that went. */
export function CheckResult({ task, isStale }: { task: Held<Task>; isStale: boolean }): ReactElement {
  const { checked } = task
  if (!checked)
    return (
      <Button look="quiet" onClick={() => attempt(() => runCheck(task))}>
        <ListChecks />
        Run check
      </Button>
    )
  if (checked.state === 'running')
    return (
      <p className="flex h-7 items-center gap-1.5 px-2.5 text-soft">
        <StateIcon look="busy" />
        Checking…
      </p>
    )
  const title = `Check ${checked.state}`
  const details = (
    <FormDialog title={title} action="Run again" className="w-180" onSubmit={() => runCheck(task)}>
      {isStale && <p className="text-soft">The files have changed since it ran.</p>}
      <Output text={checked.output || 'It printed nothing.'} className="mt-1" />
    </FormDialog>
  )
  return (
    <Button look="quiet" onClick={() => openDialog(details)}>
      <StateIcon look={isStale ? 'unknown' : checked.state === 'passed' ? 'done' : 'failed'} />
      {isStale ? `${title} earlier` : title}
    </Button>
  )
}
