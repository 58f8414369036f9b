import type { ReactElement } from 'react'
import type { Result } from '@shared/contract'
import { messageOf } from '@shared/errors'
import type { Task } from '@shared/model'
import { plural, someOf } from '@shared/text'
import { engineOf } from '@/engine/connection'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { whyAtWork } from '@/features/agents/task-agents'
import { baseNameOf } from '@/features/projects/upstream/describe'
import { land } from '@/features/review/landing/actions'
import { ChangeSize } from '@/ui/ChangeSize'
import { FormDialog } from '@/ui/FormDialog'
import { attempt } from '@/ui/overlays'
import { useLoaded } from '@/ui/use-loaded'
import { TaskItem, TaskList, UnsavedLine } from './TaskList'
import { forEachTask } from './each'

interface Listed {
  task: Held<Task>
  changes?: Result<'review.changes'>
  /** Why it is left out. */
  problem?: string
}

const NAMED = 6

async function look(task: Held<Task>): Promise<Listed> {
  const atWork = whyAtWork(useEngine.getState(), task.id)
  if (atWork) return { task, problem: atWork }
  const engine = engineOf(task)
  try {
    if (!(await engine.call('projects.config', { id: task.projectId })).isTrusted)
      return { task, problem: 'Its muster.json is not trusted yet. Land it alone to read that.' }
    return { task, changes: await engine.call('review.changes', { taskId: task.id, scope: 'task' }) }
  } catch (error) {
    return { task, problem: messageOf(error) }
  }
}

/** Each lands with the files that are listed here, or not at all. */
export function LandAllDialog({ tasks }: { tasks: Held<Task>[] }): ReactElement {
  const listed = useLoaded('changes', () => Promise.all(tasks.map(look))).value
  const ready = listed?.flatMap(({ task, changes }) => (changes ? { ...task, to: changes.to } : [])) ?? []
  return (
    <FormDialog
      title={`Land ${plural(listed ? ready.length : tasks.length, 'task')}?`}
      action="Land"
      className="w-140"
      focusesAction
      isDisabled={ready.length === 0}
      onSubmit={async () => attempt(() => forEachTask(ready, (task) => land(task, { to: task.to })))}
    >
      <p className="text-soft">
        They land one after another, as the settings say, each with its title as the message and only if the
        project’s check passes.
      </p>
      {listed ? (
        <TaskList>
          {listed.map(({ task, changes, problem }) => (
            <TaskItem
              key={task.id}
              task={task}
              note={changes ? <ChangeSize changes={task.changes} /> : 'Left out'}
            >
              <p className="-mt-1 pl-5.5 text-xs wrap-anywhere text-faint">
                {changes
                  ? `On ${baseNameOf(task)}: ${someOf([...changes.leftOut, ...changes.files.map(({ path }) => path)], NAMED)}`
                  : problem}
              </p>
              {changes && <UnsavedLine task={task} fate="left out" />}
            </TaskItem>
          ))}
        </TaskList>
      ) : (
        <p className="text-faint">Reading the changes…</p>
      )}
    </FormDialog>
  )
}
