import type { Method } from '@shared/contract'
import type { SettingsStore } from '../../store/settings'
import type { GitHub } from '../../tasks/github/github'
import type { TaskCreation } from '../../tasks/lifecycle/creation'
import type { Work } from '../../work/work'
import type { Connection } from '../rpc/connection'
import type { Handlers } from '../rpc/rpc'

interface Needed {
  settings: SettingsStore
  github: GitHub
  creation: TaskCreation
  work: Work
  recovered: Promise<void>
}

export function githubHandlers({
  settings,
  github,
  creation,
  work,
  recovered,
}: Needed): Pick<Handlers<Connection>, Extract<Method, `github.${string}`>> {
  const { loops } = work.finishes
  return {
    'github.status': ({ projectId }) => github.status(projectId),
    'github.list': (request) => github.list(request),
    'github.describe': (request) => github.describe(request),
    async 'github.checkOut'({ projectId, number }) {
      await recovered
      const { request, attachTo } = await github.fetchPull(projectId, number)
      const task = attachTo((await creation.create(request)).id)
      return { task: await work.setup.start(task.id) }
    },
    'github.push': async ({ taskId }) => ({ task: await github.push(taskId) }),
    'github.previewPull': ({ taskId }) => github.previewPull(taskId),
    'github.openPull': async (request) => ({ task: await github.openPull(request) }),
    'github.refresh': ({ projectId }) => github.watch.refresh(projectId).then(() => ({})),
    'github.details': ({ taskId }) => github.details(taskId),
    'github.feedback': (request) => github.feedback(request),
    async 'github.startLoop'({ taskId, ...order }) {
      await recovered
      return { task: loops.start(taskId, order) }
    },
    'github.stopLoop': async ({ taskId }) => ({ task: await loops.end(taskId) }),
    'github.dismissComments': ({ taskId, commentIds }) => ({ task: loops.dismiss(taskId, commentIds) }),
    'github.previewMerge': ({ taskId }) => github.merging.preview(taskId),
    'github.merge': async ({ strategy = settings.current.landStrategy, ...request }) => ({
      task: await github.merging.merge({ ...request, strategy }),
    }),
  }
}
