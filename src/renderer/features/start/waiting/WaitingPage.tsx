import { GitBranch } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import type { Params } from '@shared/contract'
import type { Project, Task } from '@shared/model'
import { engineOf } from '@/engine/connection'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { labelOf } from '@/engine/task-look'
import { useProjectTasks } from '@/features/projects/upstream/use-project-tasks'
import { deleteTask } from '@/features/tasks/actions'
import { BudgetChip } from '@/features/tasks/budget/BudgetChip'
import { refuseIfNoBudgets } from '@/features/tasks/budget/supported'
import { readIntent, useIntents } from '@/features/tasks/prompt-edits'
import { baseChoices } from '@/features/tasks/upstream/base-choices'
import { ActionButton } from '@/ui/ActionButton'
import { Button } from '@/ui/Button'
import { Notice } from '@/ui/Notice'
import { Picker } from '@/ui/Picker'
import { StateIcon } from '@/ui/StateIcon'
import { attempt } from '@/ui/overlays'
import { useLoaded } from '@/ui/use-loaded'
import { useRefreshed } from '@/ui/use-refreshed'
import { Dependencies } from './Dependencies'
import { PromptEditor } from './PromptEditor'
import { TaskFinish } from './TaskFinish'
import { WaitingAgent } from './WaitingAgent'
import { canStartNow, setWhen } from './actions'

interface Props {
  task: Held<Task>
  project: Held<Project>
}

function Field({ name, children }: { name: string; children: ReactNode }): ReactElement {
  return (
    <div className="flex gap-x-3 phone:flex-col">
      <dt className="w-24 shrink-0 leading-7 text-soft phone:w-auto">{name}</dt>
      <dd className="flex min-w-0 flex-1 flex-wrap items-center gap-1.5">{children}</dd>
    </div>
  )
}

function BasePicker({ task, project, onChange }: Props & { onChange: (base: string) => void }): ReactElement {
  const { value } = useLoaded(project.id, () =>
    engineOf(project).call('projects.branches', { id: project.id }),
  )
  const tasks = useProjectTasks(project.id)
  return (
    <Picker
      label="Base branch"
      icon={<GitBranch />}
      value={task.base ?? 'HEAD'}
      choices={baseChoices(value ?? { branches: [] }, tasks)}
      freeText="tag or commit"
      onChange={onChange}
    />
  )
}

function Standing({ task }: Pick<Props, 'task'>): ReactElement {
  const hasFailed = task.stage === 'needs-you'
  const isHeld = task.when === 'held'
  return (
    <div className="flex items-start gap-3 phone:flex-col">
      <div role="status" className="min-w-0 flex-1">
        <h2 className="flex h-7 items-center gap-2 text-base font-semibold">
          <StateIcon look={labelOf(task).look} />
          {hasFailed ? 'Not started' : isHeld ? 'Held' : 'Queued'}
        </h2>
        {/* A banner says why it has failed. */}
        {!hasFailed && <p className="wrap-anywhere text-soft select-text">{task.reason}</p>}
      </div>
      <div className="flex shrink-0 flex-wrap gap-2">
        <Button look="quiet" className="phone:order-last" onClick={() => deleteTask(task)}>
          Remove…
        </Button>
        {canStartNow(task) && <ActionButton run={() => setWhen('now')(task)}>Start now</ActionButton>}
        {/* One button, so that it keeps the keyboard. */}
        <ActionButton
          look={isHeld ? 'primary' : 'plain'}
          run={() => setWhen(isHeld ? 'queued' : 'held')(task)}
        >
          {isHeld ? 'Queue' : 'Hold'}
        </ActionButton>
      </div>
    </div>
  )
}

/** A task that has not started: all that it will start with, which can still be changed. */
export function WaitingPage({ task, project }: Props): ReactElement {
  const { error } = useRefreshed(task.id, task, () => readIntent(task))
  const intent = useIntents((intents) => intents[task.id])
  const proposer = useEngine((state) => state.tasks[task.parentId ?? '']?.title)
  const change = (changes: Omit<Params<'tasks.update'>, 'id'>): void =>
    attempt(async () => {
      if (changes.budget) await refuseIfNoBudgets(task)
      await engineOf(task).call('tasks.update', { id: task.id, ...changes })
      if (changes.agent) await readIntent(task)
    })

  return (
    <section aria-label="Waiting task" className="h-full overflow-y-auto">
      <div className="mx-auto flex max-w-190 flex-col gap-5 px-6 py-7 phone:px-4 phone:py-4">
        <Standing task={task} />
        {task.isProposed && (
          <Notice kind="warning">
            {proposer ? `The agent of “${proposer}”` : 'An agent'} proposed this task. Read its prompt before
            it starts.
          </Notice>
        )}
        {error && !intent && <Notice kind="error">{error}</Notice>}
        <PromptEditor task={task} saved={intent && (intent.prompt ?? '')} />
        <dl className="flex flex-col gap-3">
          <Field name="Agent">
            {intent ? (
              <WaitingAgent
                project={project}
                name={task.agentName}
                agent={intent.agent}
                onChange={(agent) => change({ agent })}
              />
            ) : (
              task.agentName
            )}
          </Field>
          {task.origin !== 'folder' && (
            <Field name="Base">
              <BasePicker task={task} project={project} onChange={(base) => change({ base })} />
            </Field>
          )}
          <Field name="After">
            <Dependencies task={task} onChange={(after) => change({ after })} />
          </Field>
          <Field name="When finished">
            <TaskFinish task={task} />
          </Field>
          <Field name="Budget">
            <BudgetChip budget={task.budget} onChange={(budget) => change({ budget: budget ?? null })} />
          </Field>
        </dl>
      </div>
    </section>
  )
}
