import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { baseNameOf } from '@/features/projects/upstream/describe'
import { useProjectTasks } from '@/features/projects/upstream/use-project-tasks'
import { ChoiceDialog } from '@/ui/ChoiceDialog'
import { toast } from '@/ui/overlays'
import { useLoaded } from '@/ui/use-loaded'
import { baseChoices } from './base-choices'

export function ChangeBaseDialog({ task }: { task: Held<Task> }): ReactElement {
  const { id, title, projectId } = task
  const tasks = useProjectTasks(projectId)
  const { value: found, error } = useLoaded(projectId, () =>
    engineOf(task).call('projects.branches', { id: projectId }),
  )

  async function change(base: string): Promise<void> {
    if (base === task.base) return
    const changed = await engineOf(task).call('tasks.update', { id, base })
    toast(`“${title}” is now based on ${baseNameOf(changed.task)}.`)
  }

  return (
    <ChoiceDialog
      title={`Change the base of “${title}”`}
      label="Branch or task"
      choices={found ? baseChoices(found, tasks, task) : []}
      value={task.base ?? undefined}
      freeText={found && 'branch, tag or commit'}
      whenEmpty={error ?? 'Reading the branches…'}
      onChoose={change}
    >
      Its own work moves there as soon as it is at rest, and will land there.
    </ChoiceDialog>
  )
}
