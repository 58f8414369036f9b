import type { Method } from '@shared/contract'
import { MusterError } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import type { ProjectConfigFile } from '@shared/project-config'
import { oneLine } from '@shared/text'
import type { upstreamMethods } from '@shared/upstream-contract'
import { endingOf } from '../../work/backlog/planning'
import { startDemo } from '../../work/demo'
import { KeyedQueue } from '../../tasks/keyed-queue'
import { runTask } from '../../tasks/setup/run'
import { suggestConfig } from '../../tasks/setup/suggest/suggest-config'
import type { Connection } from '../rpc/connection'
import type { Store } from '../../store/store'
import type { TaskContext } from '../../tasks/context'
import type { Stakes } from '../../tasks/files/stakes'
import type { TaskCreation } from '../../tasks/lifecycle/creation'
import type { Projects } from '../../tasks/lifecycle/projects'
import type { TaskRemoval } from '../../tasks/lifecycle/removal'
import type { Repairs } from '../../tasks/lifecycle/repairs'
import type { ProjectConfigs } from '../../tasks/setup/project-config'
import type { BaseChanges } from '../../tasks/upstream/base-changes'
import type { ProjectUpstreams } from '../../tasks/upstream/project-upstreams'
import type { Work } from '../../work/work'
import type { Handlers } from '../rpc/rpc'

interface Needed {
  store: Store
  tasks: TaskContext
  projects: Projects
  configs: ProjectConfigs
  creation: TaskCreation
  removal: TaskRemoval
  repairs: Repairs
  stakes: Stakes
  upstreams: ProjectUpstreams
  baseChanges: BaseChanges
  work: Work
  recovered: Promise<void>
}

type TaskMethod =
  | Exclude<
      Extract<Method, `${'projects' | 'demo'}.${string}`>,
      keyof typeof upstreamMethods | 'projects.findFiles'
    >
  | `tasks.${'create' | 'list' | 'update' | 'run' | 'inspect' | 'archive' | 'restore' | 'delete' | 'diskUse' | 'check' | 'repair'}`

export function taskHandlers(parts: Needed): Pick<Handlers<Connection>, TaskMethod> {
  const { store, projects, configs, creation, removal, repairs } = parts
  const { setup, starts, planning, editing, finishes, budgets, limits } = parts.work
  const runs = new KeyedQueue()
  /** Work on disk waits until what a killed engine left half done has been cleared away. */
  const afterRecovery =
    <Params, Result>(handle: (params: Params) => Promise<Result>) =>
    (params: Params): Promise<Result> =>
      parts.recovered.then(() => handle(params))
  /** It may name another fallback now. */
  const changed = (file: ProjectConfigFile): ProjectConfigFile => (limits.reconsider(), file)

  return {
    async 'projects.add'({ path, trust }) {
      await parts.recovered
      const { id } = await projects.add(path)
      await parts.upstreams.count(id)
      const project = store.projects.get(id)
      if (!trust) return { project }
      changed(configs.trust(project.id, configs.read(project.id).digest))
      return { project: store.projects.update(project.id, { isTrusted: true }) }
    },
    'projects.list'(page) {
      const { rows, nextCursor } = store.projects.page(page)
      return { projects: rows, nextCursor }
    },
    'projects.branches': ({ id }) => projects.branches(id).finally(() => void parts.upstreams.count(id)),
    'projects.config': ({ id }) => configs.read(id),
    'projects.configure': ({ id, values, private: isPrivate }) =>
      changed(configs.edit(id, values, isPrivate)),
    'projects.suggestConfig': ({ id }) => suggestConfig(parts.tasks, store.projects.get(id)),
    'projects.trust': ({ id, digest }) => changed(configs.trust(id, digest)),
    'projects.relocate': afterRecovery(async ({ id, path }) => ({
      project: await repairs.relocateProject(id, path),
    })),
    'projects.remove': afterRecovery(({ id }) => projects.remove(id).then(() => ({}))),

    'tasks.create': afterRecovery(async (params) => {
      const task = await creation.create(params)
      // An adopted worktree has been in use, and a project's folder is the user's own.
      const isFresh = task.origin === 'new' || task.origin === 'branch'
      return { task: isFresh ? await setup.start(task.id) : task }
    }),
    'tasks.list'(page) {
      const { rows, nextCursor } = store.tasks.page(page)
      return { tasks: rows, nextCursor }
    },
    async 'tasks.update'({ id, title, pinned, base, dismissWarnings, finish, fixRounds, budget, ...edit }) {
      const newTitle = title === undefined ? undefined : oneLine(title, LIMITS.titleLength)
      if (newTitle === '') throw new MusterError('invalid', 'A title cannot be empty.')
      const before = store.tasks.get(id)
      const isEdit = Object.values(edit).some((value) => value !== undefined) || (base && before.when)
      const isNewEnding = finish !== undefined || fixRounds !== undefined
      if (base ?? (isEdit || isNewEnding || budget !== undefined)) await parts.recovered
      // First, since the rest may start it.
      if (isNewEnding)
        await finishes.change(id, endingOf(finish ?? before.finish, fixRounds ?? before.fixRounds))
      if (budget !== undefined) await budgets.setForTask(id, budget)
      if (isEdit) await editing.edit(id, { ...edit, base })
      else if (base) await parts.baseChanges.change(id, base)
      const task = store.tasks.get(id)
      return {
        task: store.tasks.update(id, {
          title: newTitle ?? task.title,
          pinned: pinned ?? task.pinned,
          warnings: dismissWarnings ? [] : task.warnings,
        }),
      }
    },
    // One at a time, so that a double click starts one.
    'tasks.run': async ({ id }) => ({ session: await runs.run(id, () => runTask(parts.tasks, configs, id)) }),
    'tasks.inspect': afterRecovery(({ id }) => parts.stakes.inspect(id)),
    'tasks.archive': afterRecovery(async ({ id, confirm }) => ({ task: await removal.archive(id, confirm) })),
    'tasks.restore': afterRecovery(async ({ id }) => ({ task: await removal.restore(id) })),
    'tasks.delete': afterRecovery((params) => removal.delete(params).then(() => ({}))),
    'tasks.diskUse': async ({ id }) => ({ bytes: await removal.diskUse(id) }),
    'tasks.check': afterRecovery(async () => (repairs.check(), {})),
    'tasks.repair': afterRecovery(async ({ id, path }) => ({ task: await repairs.repairTask(id, path) })),

    'demo.start': afterRecovery(async () => ({
      project: await startDemo(parts.tasks, { projects, configs, starts, planning }),
    })),
  }
}
