import type { backlogMethods } from '@shared/backlog-contract'
import { MusterError } from '@shared/errors'
import type { TaskContext } from '../../tasks/context'
import { changesOf, findReceipt, startOf } from '../../tasks/landing/receipt'
import { diffOfFile } from '../../tasks/review/file-diff'
import type { Work } from '../../work/work'
import type { Connection } from '../rpc/connection'
import { afterRecovery } from '../rpc/rpc'
import type { Handlers } from '../rpc/rpc'

interface Needed {
  tasks: TaskContext
  work: Work
  recovered: Promise<void>
}

type BacklogHandlers = Pick<Handlers<Connection>, keyof typeof backlogMethods>

export function backlogHandlers({ tasks, work, recovered }: Needed): BacklogHandlers {
  const { planning, backlog, backlogState, starts, delegation, reports, reverts, budgets, limits } = work
  return {
    'backlog.status': () => backlogState.status,
    // At once, so that it can come before anything starts.
    'backlog.pause'() {
      backlog.pause('user', 'You have paused it.')
      return backlogState.status
    },
    ...afterRecovery<Omit<BacklogHandlers, 'backlog.status' | 'backlog.pause'>>(recovered, {
      'backlog.add': async (request) => ({ tasks: await planning.add(request, request.tasks) }),
      'backlog.get': ({ id }) => starts.intentOf(id),
      'backlog.resume'() {
        backlog.resume()
        return backlogState.status
      },
      'backlog.budget': () => ({ budget: backlogState.current.budget, spent: backlogState.current.spent }),
      async 'backlog.setBudget'({ budget, afresh }) {
        await budgets.setForBacklog(budget, afresh)
        return backlogState.status
      },
      'backlog.retryLimits'() {
        limits.retry()
        work.later.retry()
        return backlogState.status
      },
      async 'agents.propose'(request, { agent }) {
        if (!agent)
          throw new MusterError(
            'invalid',
            'Only a connection in the "agent" role proposes tasks. Use backlog.add.',
          )
        return { tasks: await delegation.propose(agent, request) }
      },
      'report.get': ({ since }) => reports.get(since),
      'report.markRead': ({ until }) => (reports.markRead(until), {}),
      async 'landings.changes'(landing) {
        const { receipt, cwd } = await findReceipt(tasks, landing)
        return changesOf(tasks.git, cwd, receipt)
      },
      async 'landings.diff'({ path, oldPath, ...landing }) {
        const { receipt, cwd } = await findReceipt(tasks, landing)
        const from = await startOf(tasks.git, cwd, receipt)
        const { patch, withheld, note } = await diffOfFile(tasks.git, cwd, {
          from,
          to: receipt.commit,
          path,
          oldPath,
        })
        return { patch, withheld, note }
      },
      'tasks.revert': async ({ id }) => ({ task: await reverts.revert(id) }),
    }),
  }
}
