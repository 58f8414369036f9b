import { useState } from 'react'
import type { ReactElement } from 'react'
import type { Budget, Spent } from '@shared/budget'
import { describeUse, shareUsed } from '@shared/budget-text'
import type { Task } from '@shared/model'
import { engineOf } from '@/engine/connection'
import { onHost } from '@/engine/host-names'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { Checkbox } from '@/ui/Checkbox'
import { FormDialog } from '@/ui/FormDialog'
import { openDialog } from '@/ui/overlays'
import { BudgetFields, budgetIn, textOf } from './BudgetFields'
import { refuseIfNoBudgets } from './supported'

/** For a dialog whose button promises to go on. */
function refuseIfUsedUp(budget: Budget | undefined, spent: Spent | undefined): void {
  if (budget && shareUsed(budget, spent) >= 1)
    throw new Error(`That is used up already: ${describeUse(budget, spent)}.`)
}

function TaskBudgetDialog({ task: opened }: { task: Held<Task> }): ReactElement {
  const { id, title, budget, spent, overBudget } = useEngine(({ tasks }) => tasks[opened.id]) ?? opened
  const [text, setText] = useState(textOf(budget))
  const goesOn = overBudget && !overBudget.isPaused && shareUsed(budget, spent) >= 1

  async function save(): Promise<void> {
    const next = budgetIn(text)
    if (goesOn) refuseIfUsedUp(next, spent)
    await refuseIfNoBudgets(opened)
    await engineOf(opened).call('tasks.update', { id, budget: next ?? null })
  }

  return (
    <FormDialog title={`Budget of “${title}”`} action={goesOn ? 'Save and continue' : 'Save'} onSubmit={save}>
      <p className="text-soft">
        The task stops at either, and needs you. What it has spent so far counts. Empty both to remove the
        budget.
      </p>
      <BudgetFields text={text} spent={budget && spent} onChange={setText} />
    </FormDialog>
  )
}

function BacklogBudgetDialog({ host }: { host: string }): ReactElement {
  const { budget, spent, pause } = useEngine(({ hosts }) => hosts[host]?.backlog) ?? {}
  const [text, setText] = useState(textOf(budget))
  const [afresh, setAfresh] = useState(false)
  const goesOn = pause?.by === 'budget'

  async function save(): Promise<void> {
    const next = budgetIn(text)
    if (goesOn && !afresh) refuseIfUsedUp(next, spent)
    await engineOf({ host }).call('backlog.setBudget', { budget: next ?? null, afresh })
  }

  return (
    <FormDialog
      title={`Budget of ${onHost('the backlog', host)}`}
      action={goesOn ? 'Save and continue' : 'Save'}
      onSubmit={save}
      choices={
        budget && (
          <Checkbox isOn={afresh} onChange={setAfresh}>
            Count from zero again
          </Checkbox>
        )
      }
    >
      <p className="text-soft">
        For all its tasks together. At either, those at work stop and need you, and no other starts. Empty
        both to remove the budget.
      </p>
      <BudgetFields text={text} spent={spent} onChange={setText} />
    </FormDialog>
  )
}

export const askForTaskBudget = (task: Held<Task>): void => openDialog(<TaskBudgetDialog task={task} />)

export const askForBacklogBudget = (host: string): void => openDialog(<BacklogBudgetDialog host={host} />)

/** Its own, if that is the one that has stopped it. */
export const askToRaiseBudget = (task: Held<Task>): void =>
  shareUsed(task.budget, task.spent) >= 1 ? askForTaskBudget(task) : askForBacklogBudget(task.host)
