import { strict as assert } from 'node:assert'
import type { Result } from '@shared/contract'
import { asStored, changedPaths, isSame, loosely, matchesRule, replacing } from './files'
import type { Files } from './files'
import { CONFLICT, mergeFile, mergeFiles } from './merge'
import { REFUSAL, anyOf, momentOf } from './operation'
import type { Moment, Operation, Undo } from './operation'
import type { Run } from './run'
import { changing, indexOn, visible } from './state'
import type { State, TaskName } from './state'

type Undoable = Result<'checkpoints.restore'>

export function checkpoint(run: Run, task: TaskName): Operation<Result<'checkpoints.create'>> {
  return {
    name: 'checkpoint',
    actor: task,
    send: () => run.rig.engine.call('checkpoints.create', { taskId: run.rig.tasks[task].id }),
    predict: (state) => (state[task].status === 'live' ? { results: [state] } : REFUSAL),
    learn: (before, _, answer) =>
      run.histories[task].moments.push(momentOf(answer.checkpoint.id, before[task])),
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
      history.lastTurn = momentOf(id, before[task])
      history.moments.push(history.lastTurn)
    },
  }
}

/**
 * F4: the task's own changes of that time, on the base that it stands on now. Commits that it had then, and that have
 * landed since, may count as the base's.
 */
export function broughtForward(run: Run, state: State, task: TaskName, then: Omit<Moment, 'id'>) {
  const { base } = state[task]
  const forks = [base, ...run.histories[task].offered].map((landed) => then.head.forkFrom(then.base, landed))
  return [...new Set([then.base, ...forks])].map((fork) => mergeFiles(fork.files, base.files, then.files))
}

export function rewind(run: Run, task: TaskName, moment: Moment): Operation<Undoable> {
  return {
    name: 'rewind',
    actor: task,
    detail: `to checkpoint ${run.histories[task].moments.indexOf(moment)}${moment.isUndo ? ', an undo' : ''}`,
    send: () => run.rig.engine.call('checkpoints.restore', { id: moment.id, asRewind: moment.isUndo }),
    predict(state) {
      const { status, files, index, ignored } = state[task]
      if (status !== 'live') return REFUSAL
      const now = visible(state[task])
      const plans = broughtForward(run, state, task, moment).map(({ merged, conflicts }) => {
        // It may have been there, and ignored, even if it has been committed since.
        const changesRules = !isSame(now['.gitignore'], merged['.gitignore'])
        const isLeftAlone = (path: string) =>
          conflicts.includes(path) ||
          ignored.includes(path) ||
          (now[path] && (!index[path] || (changesRules && !merged[path])) && matchesRule(merged, path))
        const changed = changedPaths(now, merged)
        const paths = changed.filter((path) => !isLeftAlone(path))
        return {
          results: [
            changing(state, task, { files: replacing(files, paths, (path) => loosely(merged[path])) }),
          ],
          // All of it is left alone.
          mayRefuse: paths.length === 0 && changed.length + conflicts.length > 0,
        }
      })
      return anyOf(plans)
    },
    learn(before, after, answer) {
      const now = visible(before[task])
      const isAnyLeft = broughtForward(run, before, task, moment).every(({ conflicts }) =>
        conflicts.some((path) => !isSame(now[path], moment.files[path])),
      )
      assert(!isAnyLeft || answer.note, 'F5: the rewind does not say that it left a file alone')
      if (changedPaths(moment.base.files, before[task].base.files).length > 0)
        run.tally.add('rewind onto a newer base')
      run.histories[task].learnUndo(before[task], after[task], answer)
    },
  }
}

/** F2: exact where a file is as the operation left it, and merged with later edits elsewhere. */
export function undo(run: Run, task: TaskName, step: Undo): Operation<Undoable> {
  const { moved } = step
  const touched = changedPaths(step.before, step.after)
  return {
    name: moved ? 'undo an update' : 'undo',
    resetsBranch: moved !== undefined,
    actor: task,
    detail: `of ${touched.join(', ')}`,
    send: () => run.rig.engine.call('checkpoints.restore', { id: step.id, paths: step.paths }),
    predict(state) {
      const { status, files: now, ignored, head } = state[task]
      if (status !== 'live' || (moved && moved.to !== head)) return REFUSAL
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
      const back = moved && {
        head: moved.from,
        base: moved.base,
        index: indexOn(state[task], moved.from.files),
      }
      return { results: [changing(state, task, { files, ...back })], mayRefuse }
    },
    learn(before, after, answer) {
      const isEdited = (path: string) =>
        ![step.before, step.after].some((files) => isSame(files[path], before[task].files[path]))
      if (touched.some(isEdited)) run.tally.add('undo after later edits')
      run.histories[task].learnUndo(before[task], after[task], answer)
    },
  }
}
