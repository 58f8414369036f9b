import type { Result } from '@shared/contract'
import type { Operation } from './operation'
import { predictUpdate } from './predict-update'
import type { Run } from './run'
import { changing } from './state'
import type { TaskName } from './state'

export function update(run: Run, task: TaskName): Operation<Result<'tasks.updateFromBase'>> {
  return {
    name: 'update',
    actor: task,
    takesNoTurn: true,
    mayBeOvertaken: true,
    send: () => run.rig.engine.call('tasks.updateFromBase', { id: run.rig.tasks[task].id }),
    predict: (state) => ({
      ...predictUpdate(state, task, state.origin),
      ifDisturbed: predictUpdate(state, task, state.fetched).results,
    }),
    learn: (before, after, { undo }) =>
      undo && run.histories[task].learnUndo(before[task], after[task], { undo }),
  }
}

/** What the old base had stays out of the task's own work. */
export function changeBase(run: Run, task: TaskName, on: TaskName | 'main'): Operation {
  const { rig } = run
  return {
    name: on === 'main' ? 'unstack' : 'stack',
    actor: task,
    detail: `on ${on}`,
    send: () => rig.engine.call('tasks.update', { id: rig.tasks[task].id, base: rig.branchOf(on) }),
    predict: (state) => ({ results: [changing(state, task, { on, follows: true })] }),
  }
}
