import { MusterError } from '@shared/errors'
import type { Strategy } from '@shared/review'
import { changedPaths, hasCrlf, isSame, isSameToGit, loosely, replacing } from './files'
import type { Files } from './files'
import { mergeFiles } from './merge'
import { REFUSAL } from './operation'
import type { Operation, Prediction } from './operation'
import { runGit } from './own-git'
import type { Run } from './run'
import { changing, visible } from './state'
import type { State, TaskName } from './state'

/** The user's checkout moves with main, unless something of theirs is in the way. */
function moveMain(state: State, merged: Files): Prediction {
  const { main, user } = state
  const moved = { ...state, main: merged }
  if (!user.isOnMain) return { results: [moved] }
  const paths = changedPaths(main, merged)
  const isChanged = (path: string) =>
    !isSameToGit(user.files[path], main[path]) || !isSame(user.index[path], main[path])
  const wouldBeLost = (path: string) =>
    user.ignored.includes(path) ||
    [user.files[path], user.index[path]].some(
      (file) => file && !isSameToGit(file, main[path]) && !isSameToGit(file, merged[path]),
    )
  if (paths.some(wouldBeLost)) return REFUSAL
  const files = replacing(user.files, paths, (path) => loosely(merged[path]))
  const index = replacing(user.index, paths, (path) => merged[path])
  return {
    results: [changing(moved, 'user', { files, index, head: merged, base: merged })],
    mayRefuse: paths.some((path) => isChanged(path) || hasCrlf(user.files[path])),
  }
}

/** F4: main gains the task's own changes and nothing else, and the task then stands on it. */
function predictLanding(state: State, task: TaskName): Prediction {
  const { status, base, files, ignored } = state[task]
  const own = visible(state[task])
  const { merged, conflicts } = mergeFiles(base, state.main, own)
  const isEmpty = changedPaths(state.main, merged).length === 0
  if (status !== 'live' || conflicts.length > 0 || isEmpty || ignored.some((path) => merged[path]))
    return REFUSAL
  const followed = replacing(files, changedPaths(own, merged), (path) => loosely(merged[path]))
  const { results, mayRefuse } = moveMain(state, merged)
  return {
    results: results.map((moved) =>
      changing(moved, task, { files: followed, index: merged, head: merged, base: merged }),
    ),
    mayRefuse,
  }
}

/** Does what people do about a landing that would be refused, so that most landings get through. */
export function clearTheWay(run: Run, task: TaskName): void {
  const isBlocked = () => predictLanding(run.state, task).results.length === 0
  if (isBlocked()) runGit(run, 'user', 'git commit')
  if (isBlocked()) runGit(run, task, 'git rebase')
}

export async function land(run: Run, task: TaskName, strategy: Strategy): Promise<Operation> {
  const { rig } = run
  const { id } = rig.tasks[task]
  // Cleared, so that what the task says afterwards is about this landing.
  await rig.engine.call('tasks.cancelLanding', { id })
  let isConflict = false
  return {
    name: `land by ${strategy}`,
    actor: task,
    async send() {
      const { landed, reason = '' } = await rig.engine.call('tasks.land', { id, strategy })
      isConflict = reason.includes('conflict')
      if (!landed) throw new MusterError('failed', reason)
    },
    predict(state) {
      const prediction = predictLanding(state, task)
      // One of its commits may conflict although their sum does not.
      return strategy === 'rebase' && isConflict ? { ...prediction, mayRefuse: true } : prediction
    },
    learn: () => run.tally.add('land'),
    isSaidDone: (state) =>
      state[task].status === 'deleted' ? undefined : rig.tasks[task].landing?.state === 'landed',
  }
}
