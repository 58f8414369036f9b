import { messageOf } from '@shared/errors'
import type { TaskContext } from '../../tasks/context'
import { Drafts } from '../../tasks/editing/drafts'
import { TaskCreation } from '../../tasks/lifecycle/creation'
import { TaskRemoval } from '../../tasks/lifecycle/removal'
import { Journal } from '../../tasks/files/journal'
import { Operations } from '../../tasks/files/operations'
import { Stakes } from '../../tasks/files/stakes'
import { KeyedQueue } from '../../tasks/keyed-queue'
import { Repairs } from '../../tasks/lifecycle/repairs'
import { Ports } from '../../tasks/lifecycle/ports'
import { ProjectConfigs } from '../../tasks/setup/project-config'
import { Projects } from '../../tasks/lifecycle/projects'
import { Checkpoints } from '../../tasks/review/checkpoints'
import { Looks } from '../../tasks/review/looks'
import { GitHub } from '../../tasks/github/github'
import { Radar } from '../../tasks/review/radar'
import { Review } from '../../tasks/review/review'
import { Rewinds } from '../../tasks/review/rewinds'
import { BaseChanges } from '../../tasks/upstream/base-changes'
import { Fetches } from '../../tasks/upstream/fetches'
import { ProjectUpstreams } from '../../tasks/upstream/project-upstreams'
import { Updates } from '../../tasks/upstream/updates'
import { filesOf } from '../../tasks/watching/progress'
import { TaskWatcher } from '../../tasks/watching/task-watcher'

export interface TaskParts {
  tasks: TaskContext
  projects: Projects
  configs: ProjectConfigs
  creation: TaskCreation
  drafts: Drafts
  rewinds: Rewinds
  review: Review
  radar: Radar
  github: GitHub
  checkpoints: Checkpoints
  looks: Looks
  stakes: Stakes
  removal: TaskRemoval
  repairs: Repairs
  watcher: TaskWatcher
  upstreams: ProjectUpstreams
  updates: Updates
  baseChanges: BaseChanges
  /** Settles once what a killed engine left behind has been cleared away. */
  filesSettled: Promise<void>
}

/** `swept` settles when the previous run's processes, its git among them, have ended. */
export function assembleTasks(
  given: Omit<TaskContext, 'journal' | 'operations' | 'ports' | 'repositories' | 'fetches'>,
  swept: Promise<void>,
): TaskParts {
  const { store, git, log } = given
  const core = {
    ...given,
    journal: new Journal(store, git),
    ports: new Ports(() => store.tasks.all()),
    repositories: new KeyedQueue(),
    fetches: new Fetches(given),
  }
  const tasks = { ...core, operations: new Operations(core, swept) }
  const projects = new Projects(tasks)
  const checkpoints = new Checkpoints(tasks)
  const looks = new Looks(tasks)
  const stakes = new Stakes(tasks, checkpoints, looks)
  const configs = new ProjectConfigs(store, tasks.projectsFolder)
  const repairs = new Repairs(tasks)
  const watcher = new TaskWatcher(tasks, looks, () => repairs.check())
  const rewinds = new Rewinds(tasks, checkpoints, looks)
  const radar = new Radar(tasks, looks)
  const baseChanges = new BaseChanges(tasks)
  baseChanges.onChange = (id) => void watcher.measureNow(id)
  watcher.onArrival = (task, arrival) => baseChanges.credit(task, arrival)
  store.lifetime.own(
    looks.taken.on(({ taskId, snapshot }) => watcher.saw(taskId, filesOf(snapshot))),
    watcher.measured.on(({ task, paths }) => radar.measured(task, paths)),
  )
  for (const { id, operation, isMeasuring, reviewer } of store.tasks.all())
    if (operation ?? isMeasuring ?? reviewer)
      store.tasks.observe(id, { operation: undefined, isMeasuring: undefined, reviewer: undefined })

  async function recover(): Promise<void> {
    await projects.locateAll()
    await tasks.operations.recover()
    await projects
      .bringTasksBack()
      .catch((error: unknown) => log(`Could not bring a project's tasks back: ${messageOf(error)}`))
    await checkpoints.forgetDeleted()
    watcher.start()
  }

  return {
    tasks,
    configs,
    repairs,
    watcher,
    projects,
    checkpoints,
    looks,
    stakes,
    baseChanges,
    upstreams: new ProjectUpstreams(tasks, watcher),
    updates: new Updates(tasks, checkpoints, baseChanges),
    creation: new TaskCreation(tasks),
    drafts: new Drafts(tasks),
    rewinds,
    radar,
    review: new Review(tasks, checkpoints, looks, rewinds),
    github: new GitHub(tasks),
    removal: new TaskRemoval(tasks, {
      stakes,
      checkpoints,
      looks,
      unwatch: (id) => watcher.unwatch(id),
      measure: (id, signal) => watcher.measureNow(id, signal),
    }),
    filesSettled: recover(),
  }
}
