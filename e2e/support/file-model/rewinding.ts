import { strict as assert } from 'node:assert'
import type { Result } from '@shared/contract'
import { asStored, changedPaths, isSame, loosely, matchesRule, replacing } from './files'
import type { Files } from './files'
import { CONFLICT, mergeFile, mergeFiles } from './merge'
import { REFUSAL } from './operation'
import type { Moment, Operation, Undo } from './operation'
import type { Run } from './run'
import { changing, visible } from './state'
import type { State, TaskName } from './state'

type Undoable = Result<'checkpoints.restore'>

const momentOf = (id: string, state: State, task: TaskName): Moment => ({
  id,
  files: visible(state[task]),
  base: state[task].base,
})

export function learnUndo(
  run: Run,
  task: TaskName,
  before: State,
  after: State,
  { undo: id, paths }: Undoable,
) {
  if (changedPaths(before[task].files, after[task].files).length === 0) return
  run.histories[task].undos.push({ id, paths, before: before[task].files, after: after[task].files })
  run.histories[task].moments.push({ ...momentOf(id, before, task), isUndo: true })
}

export function checkpoint(run: Run, task: TaskName): Operation<Result<'checkpoints.create'>> {
  return {
    name: 'checkpoint',
    actor: task,
    send: () => run.rig.engine.call('checkpoints.create', { taskId: run.rig.tasks[task].id }),
    predict: (state) => (state[task].status === 'live' ? { results: [state] } : REFUSAL),
    learn: (before, _, answer) =>
      run.histories[task].moments.push(momentOf(answer.checkpoint.id, before, task)),
  }
}

/** An agent's turn begins with a checkpoint, from which the review's scope `turn` starts. */
export function turn(run: Run, task: TaskName): Operation<string> {
  return {
    name: 'turn',
    actor: task,
    send: () => run.rig.takeTurn(task),
    predict: (state) => ({ results: [state] }),
    learn(before, _, id) {
      const history = run.histories[task]
      history.lastTurn = momentOf(id, before, task)
      history.moments.push(history.lastTurn)
    },
  }
}

/** F4: the task's own changes of that time, on the base that it stands on now. */
export function rewind(run: Run, task: TaskName, moment: Moment): Operation<Undoable> {
  const plan = (state: State) => {
    const { base, index, ignored } = state[task]
    const now = visible(state[task])
    const { merged, conflicts } = mergeFiles(moment.base, base, moment.files)
    const isLeftAlone = (path: string) =>
      conflicts.includes(path) ||
      ignored.includes(path) ||
      (now[path] && !index[path] && matchesRule(merged, path))
    const changed = changedPaths(now, merged)
    return { merged, paths: changed.filter((path) => !isLeftAlone(path)), conflicts }
  }
  return {
    name: 'rewind',
    actor: task,
    detail: `to checkpoint ${run.histories[task].moments.indexOf(moment)}${moment.isUndo ? ', an undo' : ''}`,
    send: () => run.rig.engine.call('checkpoints.restore', { id: moment.id, asRewind: moment.isUndo }),
    predict(state) {
      if (state[task].status !== 'live') return REFUSAL
      const { merged, paths } = plan(state)
      const files = replacing(state[task].files, paths, (path) => loosely(merged[path]))
      return { results: [changing(state, task, { files })] }
    },
    learn(before, after, answer) {
      const now = visible(before[task])
      const left = plan(before).conflicts.filter((path) => !isSame(now[path], moment.files[path]))
      assert(left.length === 0 || answer.note, `F5: the rewind does not say that it left ${left.join(', ')}`)
      if (changedPaths(moment.base, before[task].base).length > 0) run.tally.add('rewind onto a newer base')
      learnUndo(run, task, before, after, answer)
    },
  }
}

/** F2: exact where a file is as the operation left it, and merged with later edits elsewhere. */
export function undo(run: Run, task: TaskName, step: Undo): Operation<Undoable> {
  const touched = changedPaths(step.before, step.after)
  return {
    name: 'undo',
    actor: task,
    detail: `of ${touched.join(', ')}`,
    send: () => run.rig.engine.call('checkpoints.restore', { id: step.id, paths: step.paths }),
    predict(state) {
      const { status, files: now, ignored } = state[task]
      if (status !== 'live') return REFUSAL
      let files: Files = now
      let mayRefuse = false
      for (const path of touched) {
        const versions = [step.after[path], now[path], step.before[path]]
        let file = mergeFile(...versions)
        // Where only line ends or permissions clash, either a merge or a refusal is right.
        if (file === CONFLICT || now[path]?.isLoose) {
          mayRefuse = true
          file = mergeFile(...versions.map(asStored))
          if (file !== CONFLICT) file = loosely(file)
        }
        if (ignored.includes(path)) {
          mayRefuse = true
          if (!step.before[path]) continue
        }
        if (file === CONFLICT) return REFUSAL
        files = replacing(files, [path], () => file)
      }
      return { results: [changing(state, task, { files })], mayRefuse }
    },
    learn(before, after, answer) {
      const isEdited = (path: string) =>
        ![step.before, step.after].some((files) => isSame(files[path], before[task].files[path]))
      if (touched.some(isEdited)) run.tally.add('undo after later edits')
      learnUndo(run, task, before, after, answer)
    },
  }
}
