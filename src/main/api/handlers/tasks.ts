import type { Method } from '@shared/contract'
import { MusterError } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import type { reviewMethods } from '@shared/review-contract'
import { oneLine } from '@shared/text'
import { startDemo } from '../../work/demo'
import { KeyedQueue } from '../../tasks/keyed-queue'
import { runTask } from '../../tasks/setup/run'
import type { Connection } from '../rpc/connection'
import type { Parts } from '../engine/parts'
import type { Handlers } from '../rpc/rpc'

type TaskMethod = Exclude<
  Extract<Method, `${'projects' | 'tasks' | 'demo'}.${string}`>,
  keyof typeof reviewMethods
>

export function taskHandlers(parts: Parts): Pick<Handlers<Connection>, TaskMethod> {
  const { store, projects, configs, creation, setup, removal, repairs } = parts
  const runs = new KeyedQueue()
  /** Work on disk waits until what a killed engine left half done has been cleared away. */
  const afterRecovery =
    <Params, Result>(handle: (params: Params) => Promise<Result>) =>
    (params: Params): Promise<Result> =>
      parts.recovered.then(() => handle(params))

  return {
    async 'projects.add'({ path, trust }) {
      await parts.recovered
      const project = await projects.add(path)
      if (!trust) return { project }
      configs.trust(project.id, configs.read(project.id).digest)
      return { project: store.projects.update(project.id, { isTrusted: true }) }
    },
    'projects.list'(page) {
      const { rows, nextCursor } = store.projects.page(page)
      return { projects: rows, nextCursor }
    },
    'projects.branches': ({ id }) => projects.branches(id),
    'projects.config': ({ id }) => configs.read(id),
    'projects.configure': ({ id, values }) => configs.edit(id, values),
    'projects.trust': ({ id, digest }) => configs.trust(id, digest),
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
    'tasks.update'({ id, title, pinned, dismissWarnings }) {
      const task = store.tasks.get(id)
      const newTitle = oneLine(title ?? task.title, LIMITS.titleLength)
      if (!newTitle) throw new MusterError('invalid', 'A title cannot be empty.')
      return {
        task: store.tasks.update(id, {
          title: newTitle,
          pinned: pinned ?? task.pinned,
          warnings: dismissWarnings ? [] : task.warnings,
        }),
      }
    },
    'tasks.setup': async ({ id, skip }) => ({ task: await (skip ? setup.skip(id) : setup.start(id)) }),
    // One at a time, so that a double click starts one.
    'tasks.run': async ({ id }) => ({ session: await runs.run(id, () => runTask(parts.tasks, configs, id)) }),
    'tasks.inspect': afterRecovery(({ id }) => parts.stakes.inspect(id)),
    'tasks.archive': afterRecovery(async ({ id, confirm }) => ({ task: await removal.archive(id, confirm) })),
    'tasks.restore': afterRecovery(async ({ id }) => ({ task: await removal.restore(id) })),
    'tasks.delete': afterRecovery((params) => removal.delete(params).then(() => ({}))),
    'tasks.diskUse': async ({ id }) => ({ bytes: await removal.diskUse(id) }),
    'tasks.check': afterRecovery(async () => (repairs.check(), {})),
    'tasks.repair': afterRecovery(async ({ id, path }) => ({ task: await repairs.repairTask(id, path) })),

    'demo.start': afterRecovery(async () => ({ project: await startDemo(parts.tasks, projects, creation) })),
  }
}
