import type { ReactElement } from 'react'
import { finishSchema } from '@shared/backlog'
import type { Finish } from '@shared/backlog'
import type { Task } from '@shared/model'
import { plural } from '@shared/text'
import { engineOf } from '@/engine/connection'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { openProjectSettings } from '@/features/projects/ProjectSettingsDialog'
import { checkGitHub, isOnGitHub } from '@/features/review/github/status'
import { ChoiceDialog } from '@/ui/ChoiceDialog'
import { attempt, openDialog } from '@/ui/overlays'
import { FinishPicker } from '../order/FinishPicker'
import { MEND_CHECK, finishChoices } from '../order/finish-choices'
import { setFinish } from './actions'

export function TaskFinish({ task, isQuiet }: { task: Held<Task>; isQuiet?: boolean }): ReactElement | null {
  const project = useEngine((state) => state.projects[task.projectId])
  if (!project) return null
  return (
    <FinishPicker
      project={project}
      hasBranch={task.origin !== 'folder'}
      finish={task.finish}
      prefix={isQuiet ? 'then' : undefined}
      isQuiet={isQuiet}
      onChange={(finish) => attempt(() => setFinish(task, finish))}
      onOpenSettings={() => openProjectSettings(project)}
    />
  )
}

/** In the title bar of a task that has started, for as long as its finish is still to come. */
export function FinishMark({ task }: { task: Held<Task> }): ReactElement | null {
  if (!task.finish || task.isFinished || task.when || task.archived) return null
  return (
    <span className="shrink-0 whitespace-nowrap max-lg:hidden">
      <TaskFinish task={task} isQuiet />
    </span>
  )
}

/** With tasks of several projects, the engine says of each what it cannot do. */
export async function askForFinish(
  tasks: Held<Task>[],
  apply: (finish: Finish) => Promise<unknown>,
): Promise<void> {
  const [first] = tasks
  const projectIds = [...new Set(tasks.map(({ projectId }) => projectId))]
  const project = projectIds.length === 1 ? useEngine.getState().projects[first?.projectId ?? ''] : undefined
  const [file] = await Promise.all([
    project && engineOf(project).call('projects.config', { id: project.id }),
    Promise.allSettled(projectIds.filter((id) => !isOnGitHub(id)).map(checkGitHub)),
  ])
  const { choices, footnote } = finishChoices({
    hasBranch: tasks.some(({ origin }) => origin !== 'folder'),
    isOnGitHub: projectIds.some(isOnGitHub),
    file,
    canOpenSettings: true,
  })
  openDialog(
    <ChoiceDialog
      title={
        tasks.length === 1
          ? `When “${first?.title}” is finished`
          : `When these ${plural(tasks.length, 'task')} are finished`
      }
      label="When finished"
      value={tasks.every(({ finish }) => finish === first?.finish) ? first?.finish : undefined}
      choices={choices}
      onChoose={(value) =>
        project && value === MEND_CHECK ? openProjectSettings(project) : apply(finishSchema.parse(value))
      }
    >
      This follows the next turn that ends well. {footnote}
    </ChoiceDialog>,
  )
}
