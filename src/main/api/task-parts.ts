import { messageOf } from '@shared/errors'
import type { TaskContext } from '../tasks/context'
import { TaskCreation } from '../tasks/creation'
import { Endings } from '../tasks/endings'
import { Journal } from '../tasks/journal'
import { KeyedQueue } from '../tasks/keyed-queue'
import { Mending } from '../tasks/mending'
import { Ports } from '../tasks/ports'
import { ProjectConfigs } from '../tasks/project-config'
import { Projects } from '../tasks/projects'
import { TaskSetup } from '../tasks/setup'
import { TaskWatcher } from '../tasks/task-watcher'

export interface TaskParts {
  tasks: TaskContext
  projects: Projects
  configs: ProjectConfigs
  creation: TaskCreation
  setup: TaskSetup
  endings: Endings
  mending: Mending
  watcher: TaskWatcher
  /** Settles once what a killed engine left behind has been cleared away. */
  recovered: Promise<void>
}

/** `swept` settles when the previous run's processes, its git among them, have ended. */
export function assembleTasks(
  given: Omit<TaskContext, 'journal' | 'ports' | 'repositories'>,
  swept: Promise<void>,
): TaskParts {
  const { store, git, log } = given
  const journal = new Journal(store.shelf('journal'), git)
  const tasks = {
    ...given,
    journal,
    ports: new Ports(() => store.tasks.all()),
    repositories: new KeyedQueue(),
  }
  const configs = new ProjectConfigs(store)
  const mending = new Mending(tasks)
  const watcher = new TaskWatcher(tasks, () => mending.check())
  for (const { id, operation } of store.tasks.all())
    if (operation) store.tasks.observe(id, { operation: undefined })

  async function recover(): Promise<void> {
    const left = journal.all()
    await swept
    for (const { taskId } of left) {
      await journal
        .clear(taskId)
        .catch((error: unknown) => log(`Could not clear up after the previous run: ${messageOf(error)}`))
    }
    watcher.start()
  }

  return {
    tasks,
    configs,
    mending,
    watcher,
    projects: new Projects(tasks),
    creation: new TaskCreation(tasks),
    setup: new TaskSetup(tasks, configs),
    endings: new Endings(tasks, (id) => watcher.unwatch(id)),
    recovered: recover(),
  }
}
