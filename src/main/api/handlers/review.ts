import type { Method } from '@shared/contract'
import { MusterError } from '@shared/errors'
import { findCheckout } from '../../tasks/checkout'
import { commitAll } from '../../tasks/review/commit'
import { openInEditor } from '../../tasks/review/editor'
import { askToMakeWay, askToUpdate } from '../../work/asking'
import { promptTask } from '../../work/task-prompt'
import type { Connection } from '../rpc/connection'
import type { SettingsStore } from '../../store/settings'
import type { Store } from '../../store/store'
import type { TaskContext } from '../../tasks/context'
import type { Checkpoints } from '../../tasks/review/checkpoints'
import type { Looks } from '../../tasks/review/looks'
import type { Radar } from '../../tasks/review/radar'
import type { Review } from '../../tasks/review/review'
import type { Rewinds } from '../../tasks/review/rewinds'
import { updateCommands } from '../../tasks/upstream/update-plan'
import type { Updates } from '../../tasks/upstream/updates'
import type { TaskWatcher } from '../../tasks/watching/task-watcher'
import type { Handlers } from '../rpc/rpc'

interface Needed {
  store: Store
  settings: SettingsStore
  tasks: TaskContext
  review: Review
  rewinds: Rewinds
  checkpoints: Checkpoints
  looks: Looks
  updates: Updates
  radar: Radar
  watcher: TaskWatcher
  recovered: Promise<void>
}

type ReviewMethod = Extract<Method, `${'review' | 'checkpoints' | 'conflicts'}.${string}`>

export function reviewHandlers(parts: Needed): Pick<Handlers<Connection>, ReviewMethod> {
  const { store, settings, review, checkpoints, radar, watcher, recovered } = parts

  return {
    'review.changes': (request) => review.changes(request),
    'review.diff': (request) => review.diff(request),
    'review.image': (request) => review.image(request),
    'review.markViewed'(request) {
      review.markViewed(request)
      return {}
    },
    'review.markSeen': ({ taskId, to }) => review.markSeen(taskId, to).then(() => ({})),
    'review.discard': (request) => recovered.then(() => review.discard(request)),
    'review.commit': async (request) => ({
      commit: await recovered.then(() => commitAll(parts.tasks, parts, request)),
    }),
    async 'review.openInEditor'({ taskId, path, line }) {
      const task = store.tasks.get(taskId)
      if (task.when) throw new MusterError('conflict', `"${task.title}" has not started yet.`)
      await openInEditor(
        parts.tasks.processes,
        settings.current.editor,
        findCheckout(store, task) ?? task.path,
        path,
        line,
      )
      return {}
    },

    async 'checkpoints.list'({ taskId }) {
      await checkpoints.settled(store.tasks.get(taskId).id)
      return { checkpoints: checkpoints.list(taskId) }
    },
    'checkpoints.create': async ({ taskId }) => ({
      checkpoint: await checkpoints.take(taskId, () => ({ kind: 'manual' })),
    }),
    async 'checkpoints.restore'(request) {
      await recovered
      const { id, asRewind, paths } = request
      const isOfUpdate = checkpoints.get(id).checkpoint.kind === 'update' && !asRewind && !paths
      return isOfUpdate ? parts.updates.undo(id) : parts.rewinds.restore(request)
    },

    async 'conflicts.list'({ projectId }) {
      store.projects.get(projectId)
      await recovered
      await watcher.settled(projectId)
      return { conflicts: await radar.list(projectId) }
    },
    async 'conflicts.resolve'({ taskId, otherTaskId }) {
      const task = store.tasks.get(taskId)
      const wanted = otherTaskId ? [taskId, otherTaskId] : [taskId]
      const conflict = (await radar.list(task.projectId)).find(
        ({ taskIds }) => taskIds.length === wanted.length && wanted.every((id) => taskIds.includes(id)),
      )
      if (!conflict) throw new MusterError('not_found', 'That conflict is no longer there.')
      return promptTask(
        parts.tasks,
        taskId,
        otherTaskId
          ? askToMakeWay(store.tasks.get(otherTaskId), conflict.paths)
          : askToUpdate(
              conflict.base ?? task.base,
              conflict.paths,
              await updateCommands(parts.tasks.git, task.worktree ?? task.path, task),
            ),
      )
    },
  }
}
