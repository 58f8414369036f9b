import { isAstray, targetsOf } from './bases'
import { Commit } from './commit'
import { changedPaths, loosely, replacing } from './files'
import { mergeFiles } from './merge'
import { REFUSAL, anyOf } from './operation'
import type { Prediction } from './operation'
import { changing, indexOn, visible } from './state'
import type { State, TaskName } from './state'

function moveOnto(state: State, task: TaskName, onto: Commit): Prediction {
  const checkout = state[task]
  const { base, head, ignored } = checkout
  if (base === onto) return { results: [state] }
  const own = visible(checkout)
  const committed = mergeFiles(base.files, onto.files, head.files)
  const { merged, conflicts } = mergeFiles(head.files, committed.merged, own)
  if (committed.conflicts.length + conflicts.length > 0 || ignored.some((path) => merged[path]))
    return REFUSAL
  const moved = changing(state, task, {
    files: replacing(checkout.files, changedPaths(own, merged), (path) => loosely(merged[path])),
    index: indexOn(checkout, committed.merged),
    head: head === base ? onto : new Commit(committed.merged, [onto]),
    base: onto,
  })
  // Commits that cannot be replayed one by one get a merge, which would keep what the base has dropped.
  const isReplayable = checkout.branch.startsWith('muster/') && head.history.size <= base.history.size + 1
  return { results: [moved], mayRefuse: isAstray(state, task) && !isReplayable }
}

/** The task's own commits and uncommitted work, on the newest of its base. */
export function predictUpdate(state: State, task: TaskName, upstream: Commit): Prediction {
  if (state[task].status !== 'live') return REFUSAL
  const targets = targetsOf(state, task, upstream)
  const prediction = anyOf(targets.map((onto) => moveOnto(state, task, onto)))
  // It may build on both.
  return targets.length > 1 ? { ...prediction, mayRefuse: true } : prediction
}
