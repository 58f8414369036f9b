import { MusterError } from '@shared/errors'
import type { Sessions } from '../../sessions/sessions'
import type { Store } from '../../store/store'
import { promptTask } from '../../work/task-prompt'
import type { TaskContext } from '../../tasks/context'
import type { Work } from '../../work/work'
import type { Connection } from '../rpc/connection'
import { afterRecovery } from '../rpc/rpc'
import type { Handlers } from '../rpc/rpc'

interface Needed {
  store: Store
  sessions: Sessions
  tasks: TaskContext
  work: Work
  recovered: Promise<void>
}

type WorkMethod =
  | `tasks.${'start' | 'continue' | 'dismiss' | 'timeline' | 'setup' | 'prompt' | 'land' | 'cancelLanding' | 'sendFailure' | 'runCheck'}`
  | `races.${'create' | 'compare' | 'keep'}`
  | `workflows.${'list' | 'cancel'}`
  | `sessions.${'continue' | 'dismiss'}`
  | `agents.${'delegate' | 'children'}`
  | 'usage.continueAtReset'
  | 'engine.stopEverything'

export function workHandlers({
  store,
  sessions,
  tasks,
  work,
  recovered,
}: Needed): Pick<Handlers<Connection>, WorkMethod> {
  const { scheduler, setup, needs, landings, finishes, checks, races, keeping, delegation, later } = work

  return afterRecovery<Pick<Handlers<Connection>, WorkMethod>>(recovered, {
    'tasks.start': async (request) => ({ task: await work.planning.start(request) }),
    'tasks.continue': async ({ id }) => ({ task: await needs.continue(id) }),
    'tasks.dismiss': async ({ id }) => ({ task: await needs.dismiss(id) }),
    'tasks.timeline': ({ id }) => ({ events: store.timeline.of(store.tasks.get(id).id) }),
    'tasks.setup': async ({ id, skip }) => ({ task: await (skip ? setup.skip(id) : setup.startAsAsked(id)) }),
    'tasks.prompt': ({ id, text }) => (work.budgets.refuseIfUsedUp(id), promptTask(tasks, id, text)),
    'tasks.land': async (request) => (await landings.begin(request)).ended,
    async 'tasks.cancelLanding'({ id }) {
      finishes.callOff(id, 'land')
      return { task: await landings.cancel(id) }
    },
    'tasks.sendFailure': ({ id }) => landings.sendFailure(id),
    'tasks.runCheck': async ({ id }) => ({ task: await (await checks.begin(id)).ended }),

    'races.create': (request) => races.create(request),
    'races.compare': ({ id }) => races.compare(id),
    'races.keep': (request) => keeping.keep(request),

    async 'sessions.continue'({ id }) {
      work.budgets.refuseIfUsedUp(store.sessions.get(id).taskId)
      return { session: await sessions.carryOn(id) }
    },
    'sessions.dismiss': ({ id }) => ({ session: sessions.dismiss(id) }),
    'usage.continueAtReset': async ({ id, continues }) => ({ session: await later.set(id, continues) }),

    'agents.delegate'(request, { agent }) {
      if (!agent)
        throw new MusterError('invalid', 'Only a connection in the "agent" role has tasks of its own.')
      return delegation.delegate(agent, request)
    },
    'agents.children': (_, { agent }) => ({ sessions: agent ? delegation.descendants(agent) : [] }),

    'workflows.list': () => ({
      workflows: scheduler
        .list()
        .filter(({ taskId }) => !taskId || store.tasks.find(taskId))
        .map(({ id, kind, taskId, sessionId, text, isPaused, hasFailed, createdAt }) => ({
          id,
          kind,
          taskId,
          sessionId,
          text,
          isPaused: isPaused || hasFailed === true,
          createdAt,
        })),
    }),
    async 'workflows.cancel'({ id }) {
      const workflow = scheduler.list().find((one) => one.id === id)
      if (!workflow)
        throw new MusterError('not_found', `There is no workflow with the id "${id}". It may have finished.`)
      const task = store.tasks.find(workflow.taskId ?? '')
      if (task?.when)
        throw new MusterError('conflict', `"${task.title}" has not started. Hold it, or delete it.`)
      if (task) finishes.callOff(task.id, workflow.kind)
      await scheduler.cancel(id)
      return {}
    },
    'engine.stopEverything': async () => ({ stop: await work.stopEverything() }),
  })
}
