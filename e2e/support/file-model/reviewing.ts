import type { Scope } from '@shared/review'
import { Commit } from './commit'
import { LINK, changedPaths, isSame, loosely, replacing } from './files'
import type { File, Files } from './files'
import { REFUSAL } from './operation'
import type { Moment, Operation } from './operation'
import { broughtForward } from './rewinding'
import type { Run } from './run'
import { changing, fileDifferences, visible } from './state'
import type { TaskName } from './state'

interface Review {
  from: string
  to: string
  old: Files
  shown: Files
  paths: string[]
}

/** What a scope may start from. An earlier moment is brought onto the present base, as in a rewind (F4). */
function startsOf(run: Run, task: TaskName, scope: Scope, shown: Files): Files[] {
  const { base, head } = run.state[task]
  const { lastTurn, looks } = run.histories[task]
  const forward = (then: Omit<Moment, 'id'>) =>
    broughtForward(run, run.state, task, then).map(({ merged, conflicts }) =>
      replacing(merged, conflicts, (path) => shown[path]),
    )
  if (scope === 'turn') return lastTurn ? forward(lastTurn) : [base.files, visible(run.state[task])]
  return scope === 'unseen'
    ? [base.files, ...looks.flatMap(forward)]
    : [(scope === 'task' ? base : head).files]
}

/** Opens the review, and checks that it shows the task as it is. */
export async function openReview(run: Run, task: TaskName, scope: Scope): Promise<Review> {
  const { engine, observer, tasks } = run.rig
  const taskId = tasks[task].id
  const { from, to, files } = await engine.call('review.changes', { taskId, scope })
  const [old, shown] = [observer.reviewed(taskId, from), observer.reviewed(taskId, to)]
  const mismatches = startsOf(run, task, scope, old).map((start) =>
    fileDifferences(`The scope ${scope} of ${task} starts from`, start, old),
  )
  const paths = changedPaths(old, shown)
  const listed = files.map(({ path }) => path).sort()
  run.report([
    ...(mismatches.sort((a, b) => a.length - b.length)[0] ?? []),
    ...fileDifferences(`The review of ${task} shows`, visible(run.state[task]), shown),
    ...(String(listed) === String(paths)
      ? []
      : [`The review of ${task} lists ${String(listed)}, not ${String(paths)}`]),
  ])
  return { from, to, old, shown, paths }
}

export function markSeen(run: Run, task: TaskName, { to, shown }: Review): Operation {
  const { head, base } = run.state[task]
  run.histories[task].looks.push({ files: shown, head, base })
  return {
    name: 'look',
    takesNoTurn: true,
    actor: task,
    send: () => run.rig.engine.call('review.markSeen', { taskId: run.rig.tasks[task].id, to }),
    predict: (state) => ({ results: [state], mayRefuse: state[task].status !== 'live' }),
  }
}

/** What a file becomes without each of its hunks. Only an edited text has any. */
function withoutEachHunk(old?: File, shown?: File): File[] {
  if (!old || !shown || old.mode === LINK || shown.mode === LINK) return []
  const lines = shown.bytes.split('\n')
  return old.bytes
    .split('\n')
    .flatMap((line, index) =>
      line === lines[index] ? [] : { ...shown, bytes: lines.with(index, line).join('\n') },
    )
}

export function discard(run: Run, task: TaskName, review: Review, path: string, pick?: number): Operation {
  const { from, to } = review
  const [old, shown] = [review.old[path], review.shown[path]]
  const hunks = withoutEachHunk(old, shown)
  const hunk = pick === undefined || hunks.length === 0 ? undefined : pick % hunks.length
  return {
    name: hunk === undefined ? 'discard a file' : 'discard a hunk',
    actor: task,
    detail: hunk === undefined ? path : `${hunk} of ${path}`,
    send: () =>
      run.rig.engine.call('review.discard', { taskId: run.rig.tasks[task].id, from, to, path, hunk }),
    predict(state) {
      const checkout = state[task]
      if (checkout.status !== 'live' || !isSame(visible(checkout)[path], shown)) return REFUSAL
      if (checkout.ignored.includes(path)) return { results: [state], mayRefuse: true }
      const files = replacing(checkout.files, [path], () => loosely(hunk === undefined ? old : hunks[hunk]))
      return { results: [changing(state, task, { files })] }
    },
    learn: (before, after, answer) => run.histories[task].learnUndo(before[task], after[task], answer),
  }
}

export function commit(run: Run, task: TaskName): Operation {
  return {
    name: 'commit',
    actor: task,
    send: () => run.rig.engine.call('review.commit', { taskId: run.rig.tasks[task].id, message: 'Work' }),
    predict(state) {
      const files = visible(state[task])
      if (state[task].status !== 'live' || changedPaths(state[task].head.files, files).length === 0)
        return REFUSAL
      return {
        results: [changing(state, task, { head: new Commit(files, [state[task].head]), index: files })],
      }
    },
  }
}
