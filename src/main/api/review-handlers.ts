import { MusterError } from '@shared/errors'
import type { reviewMethods } from '@shared/review-contract'
import { findCheckout } from '../tasks/checkout'
import { commitAll } from '../tasks/review/commit'
import { openInEditor } from '../tasks/review/editor'
import { askToMakeWay, askToRebase } from '../tasks/review/requests'
import { promptTask } from '../tasks/task-prompt'
import type { Connection } from './connection'
import type { Parts } from './parts'
import type { Handlers } from './rpc'

export function reviewHandlers(parts: Parts): Pick<Handlers<Connection>, keyof typeof reviewMethods> {
  const { store, settings, review, checkpoints, radar, landings, races, github, watcher, recovered } = parts

  return {
    'review.changes': (request) => review.changes(request),
    'review.diff': (request) => review.diff(request),
    'review.markViewed'(request) {
      review.markViewed(request)
      return {}
    },
    'review.markSeen': ({ taskId, to }) => review.markSeen(taskId, to).then(() => ({})),
    'review.discard': (request) => recovered.then(() => review.discard(request)),
    'review.commit': async ({ taskId, message }) => ({
      commit: await recovered.then(() => commitAll(parts.tasks, parts, taskId, message)),
    }),
    async 'review.openInEditor'({ taskId, path, line }) {
      const task = store.tasks.get(taskId)
      await openInEditor(
        parts.processes,
        settings.current.editor,
        findCheckout(store, task) ?? task.path,
        path,
        line,
      )
      return {}
    },
    'tasks.prompt': ({ id, text }) => promptTask(parts.tasks, id, text),

    async 'checkpoints.list'({ taskId }) {
      await checkpoints.settled(store.tasks.get(taskId).id)
      return { checkpoints: checkpoints.list(taskId) }
    },
    'checkpoints.create': async ({ taskId }) => ({
      checkpoint: await checkpoints.take(taskId, () => ({ kind: 'manual' })),
    }),
    'checkpoints.restore': (request) => recovered.then(() => parts.rewinds.restore(request)),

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
          : askToRebase(task, conflict.paths),
      )
    },

    async 'tasks.land'(request) {
      await recovered
      await parts.tasks.operations.shownEnded(request.id)
      return landings.land(request)
    },
    'tasks.cancelLanding': async ({ id }) => ({ task: await landings.cancel(id) }),
    'tasks.sendFailure': ({ id }) => landings.sendFailure(id),
    'tasks.runCheck': async ({ id }) => ({ task: await races.check(id) }),

    'races.create': (request) => recovered.then(() => races.create(request)),
    'races.compare': ({ id }) => races.compare(id),
    'races.keep': (request) => recovered.then(() => races.keep(request)),

    'github.status': ({ projectId }) => github.status(projectId),
    'github.list': (request) => github.list(request),
    'github.describe': (request) => github.describe(request),
    async 'github.checkOut'({ projectId, number }) {
      await recovered
      const { task, isFromFork } = await github.checkOut(projectId, number)
      return { task: isFromFork ? task : await parts.setup.start(task.id) }
    },
    'github.push': async ({ taskId }) => ({ task: await github.push(taskId) }),
    'github.openPull': async (request) => ({ task: await github.openPull(request) }),
    'github.refresh': ({ projectId }) => github.watch.refresh(projectId).then(() => ({})),
    'github.details': ({ taskId }) => github.details(taskId),
    'github.feedback': async (request) => ({ text: await github.feedback(request) }),
    'github.merge': async ({ taskId, strategy = settings.current.landStrategy }) => ({
      task: await github.merge(taskId, strategy),
    }),
  }
}
