import { GitBranch } from 'lucide-react'
import { useState } from 'react'
import type { ReactElement } from 'react'
import { isUnstarted } from '@/engine/checkout'
import { shortPath } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import { Picker } from '@/ui/Picker'
import type { Details } from './choices'
import { folderName } from './rows'

const OWN_FOLDER = 'own folder'
const NEW_TASK = 'new task'

interface Destination {
  /** Nothing until the user has chosen one. */
  params?: { taskId?: string; newTask?: boolean }
  folder?: string
  /** To follow "in". */
  words: string
  picker: ReactElement
}

/** Where a conversation goes on: in its own folder while it has one, or in a task. */
export function useDestination(
  host: string,
  { transcript: { cwd, project }, homeless, canHaveNewTask }: Details,
  firstTaskId?: string,
): Destination {
  const tasks = useEngine((state) => state.tasks)
  const projects = useEngine((state) => state.projects)
  const [chosen, choose] = useState(firstTaskId)
  const usable = Object.values(tasks)
    .filter((task) => task.host === host && !task.archived && !task.missing && !isUnstarted(task))
    .reverse()
  const choices = [
    ...(homeless ? [] : [{ value: OWN_FOLDER, label: 'Its own folder' }]),
    ...(canHaveNewTask ? [{ value: NEW_TASK, label: 'A new task', note: folderName(project) }] : []),
    ...usable.map(({ id, title, projectId }) => ({
      value: id,
      label: title,
      note: projects[projectId]?.name,
    })),
  ]
  // Another task's files are never chosen for the user.
  const value = [chosen, OWN_FOLDER, NEW_TASK].find((one) => choices.some((choice) => choice.value === one))
  const picker = (
    <Picker
      label="Task"
      icon={<GitBranch />}
      placeholder="Choose a task…"
      whenEmpty="There is no task yet. Make one first."
      choices={choices}
      value={value}
      onChange={choose}
    />
  )
  if (!value) return { picker, words: 'the task that you choose' }
  if (value === NEW_TASK)
    return { picker, params: { newTask: true }, words: `a new task of ${folderName(project)}` }
  const task = tasks[value]
  const folder = task?.path ?? cwd
  return { picker, params: { taskId: task?.id }, folder, words: shortPath(folder, host) }
}
