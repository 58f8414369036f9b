import type { Result } from '@shared/contract'
import { tipsOf } from './bases'
import type { Commit } from './commit'
import { editFile } from './edits'
import { replacing, LARGE_PATH } from './files'
import type { Line } from './ledger'
import { workIn } from './ledger'
import { History, REFUSAL } from './operation'
import type { Operation } from './operation'
import type { Run } from './run'
import { DELETED, TASKS, changing } from './state'
import type { Actor, State, TaskName } from './state'

/** A `stale` one is given after a write that the list does not show. */
export type Consent = 'unconfirmed' | 'confirmed' | 'stale'

const inspect = (run: Run, task: TaskName) =>
  run.rig.engine.call('tasks.inspect', { id: run.rig.tasks[task].id })
const isUnder = (path: string, item: string) => path === item || path.startsWith(item.replace(/\/?$/, '/'))

/** Reads what archiving would drop, as the dialog does. */
async function agreeToArchive(run: Run, task: TaskName, consent: Consent) {
  if (consent === 'unconfirmed') return { drops: () => false }
  const shown = await inspect(run, task)
  if (consent === 'stale') await editFile(run, task, 'write', LARGE_PATH)
  const pathsOf = ({ dropped }: Result<'tasks.inspect'>) => dropped.map(({ path }) => path)
  const isOutdated =
    consent === 'stale' && String(pathsOf(await inspect(run, task))) !== String(pathsOf(shown))
  const drops = (path: string) => pathsOf(shown).some((item) => isUnder(path, item))
  return { confirm: shown.confirmations.archive, drops, isOutdated }
}

function archived(state: State, task: TaskName, drops: (path: string) => boolean): State {
  const { status, files, ignored } = state[task]
  if (status !== 'live') return state
  return changing(state, task, {
    status: 'archived',
    files: replacing(files, ignored.filter(drops), () => undefined),
  })
}

export async function archive(run: Run, task: TaskName, consent: Consent): Promise<Operation> {
  const { confirm, drops, isOutdated } = await agreeToArchive(run, task, consent)
  return {
    name: 'archive',
    actor: task,
    detail: consent,
    isEnding: true,
    send: () => run.rig.engine.call('tasks.archive', { id: run.rig.tasks[task].id, confirm }),
    predict(state) {
      if (state[task].status === 'deleted' || (isOutdated && state[task].status === 'live')) return REFUSAL
      return { results: [archived(state, task, drops)], mayRefuse: consent === 'stale' }
    },
    confirmsLoss: ({ holder, path }) => holder === task && drops(path),
  }
}

export async function keep(
  run: Run,
  winner: TaskName,
  consent: Consent,
): Promise<Operation<Result<'races.keep'>>> {
  const { tasks } = run.rig
  const entrants = TASKS.filter((task) => task !== winner && tasks[task].raceId)
  const agreed = new Map<TaskName, Awaited<ReturnType<typeof agreeToArchive>>>()
  for (const task of entrants.filter((name) => run.state[name].status === 'live'))
    agreed.set(task, await agreeToArchive(run, task, consent))
  const confirm = Object.fromEntries([...agreed].map(([task, one]) => [tasks[task].id, one.confirm ?? '']))
  const drops = (task: Actor) => agreed.get(task as TaskName)?.drops ?? (() => false)
  return {
    name: 'keep',
    actor: winner,
    detail: consent,
    isEnding: true,
    send: () =>
      run.rig.engine.call('races.keep', {
        taskId: tasks[winner].id,
        ...(consent !== 'unconfirmed' && { confirm }),
      }),
    predict(state, answer) {
      if (state[winner].status !== 'live') return REFUSAL
      const losers = entrants.filter((task) =>
        answer?.problems.length ? answer.archived.includes(tasks[task].id) : !agreed.get(task)?.isOutdated,
      )
      const result = losers.reduce((next, task) => archived(next, task, drops(task)), state)
      return { results: [result], mayRefuse: consent === 'stale' }
    },
    confirmsLoss: ({ holder, path }) => drops(holder)(path),
    learn(_before, _after, answer) {
      if (answer.archived.length > 0) run.tally.add('keep that archives')
    },
  }
}

export function restore(run: Run, task: TaskName): Operation {
  return {
    name: 'restore',
    actor: task,
    send: () => run.rig.engine.call('tasks.restore', { id: run.rig.tasks[task].id }),
    predict: (state) =>
      state[task].status === 'deleted' ? REFUSAL : { results: [changing(state, task, { status: 'live' })] },
  }
}

export async function deleteTask(run: Run, task: TaskName, consent: Consent): Promise<Operation> {
  const { losses, confirmations } = await inspect(run, task)
  const shown = workIn(run.state[task]).map(({ text }) => text)
  const isOutdated = consent === 'stale' && run.state[task].status === 'live'
  if (isOutdated) await editFile(run, task, 'write', `late-${run.trail.length}.txt`)
  const confirm = consent === 'unconfirmed' ? undefined : confirmations.delete
  const isNamed = ({ text, path }: Line) =>
    losses.some(
      (loss) =>
        loss.split(/[:,] /).some((item) => isUnder(path, item)) ||
        /\d+ more/.test(loss) ||
        (!shown.includes(text) && /checkpoint/.test(loss)),
    )
  return {
    name: 'delete',
    actor: task,
    detail: `${consent}, listing ${JSON.stringify(losses)}`,
    isEnding: true,
    send: () => run.rig.engine.call('tasks.delete', { id: run.rig.tasks[task].id, confirm }),
    predict(state) {
      if (state[task].status === 'deleted' || isOutdated) return REFUSAL
      // Whether it should have been refused shows in what is lost.
      return { results: [{ ...state, [task]: DELETED }], mayRefuse: !confirm && losses.length > 0 }
    },
    confirmsLoss: (line) => confirm !== undefined && line.holder === task && isNamed(line),
  }
}

/** Takes the place of a deleted task: on a new branch, on one that the user made, or on top of another task. */
export function create(run: Run, task: TaskName, place: 'main' | 'own branch' | TaskName): Operation {
  const { rig } = run
  const name = `own-${run.trail.length}`
  const [on, branch] = place === 'own branch' ? (['main', name] as const) : [place]
  return {
    name: on === 'main' ? 'create' : 'stack',
    actor: task,
    detail: `new on ${branch ?? on}`,
    async send() {
      if (branch) rig.observer.git(rig.repository, ['branch', branch, 'main'])
      const request = {
        projectId: rig.projectId,
        title: `Task ${run.trail.length}`,
        base: rig.branchOf(on),
        branch,
      }
      rig.tasks[task] = (await rig.engine.call('tasks.create', request)).task
      run.histories[task] = new History()
    },
    predict(state) {
      const made = changing(state, task, { status: 'live', on })
      const at = (head: Commit) =>
        changing(made, task, { files: head.files, index: head.files, head, base: head })
      return { results: (branch ? [state.main] : tipsOf(made, task, state.origin).slice(0, 1)).map(at) }
    },
  }
}

export function removeAndAddProject({ rig }: Run): Operation {
  return {
    name: 'remove and add the project',
    actor: 'user',
    isEnding: true,
    async send() {
      await rig.engine.call('projects.remove', { id: rig.projectId })
      await rig.addProject()
    },
    predict: (state) => ({ results: [state] }),
  }
}
