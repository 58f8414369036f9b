// What a task's base is, where it may be a branch with a copy on origin, or another task's branch.
import { Commit } from './commit'
import { changedPaths } from './files'
import type { File, Files } from './files'
import { mergeFiles } from './merge'
import { TASKS, visible } from './state'
import type { Checkout, State, TaskName } from './state'

export const tasksOn = (state: State, under: TaskName) => TASKS.filter((task) => state[task].on === under)

/** Those of its copies that together hold all of it. `upstream` is origin's main, as far as it is known. */
export function tipsOf(state: State, task: TaskName, upstream: Commit): Commit[] {
  const { main, [task]: checkout } = state
  if (checkout.on !== 'main') return [state[checkout.on].head]
  return main.holds(upstream) ? [main] : upstream.holds(main) ? [upstream] : [main, upstream]
}

/** It stands on commits that are not its own, and that its base has only in another form, or not at all. */
export const isAstray = (state: State, task: TaskName) =>
  !tipsOf(state, task, state.origin).some((tip) => tip.holds(state[task].base))

/** The copies that it may move on to. One that is astray may need either, and so may one that has yet to follow a landing. */
export function targetsOf(state: State, task: TaskName, upstream: Commit): Commit[] {
  const tips = tipsOf(state, task, upstream)
  const holder = tips.find((tip) => tip.holds(state[task].base))
  return holder && (holder === state.main || !state[task].follows) ? [holder] : tips
}

/** What a change does to these paths, whatever the lines around it are. */
function patchOf(from: Files, to: Files, paths: string[]): string {
  const only = (one?: File, other?: File) => {
    const shared = new Set(other?.bytes.split('\n'))
    return [
      one?.mode === other?.mode || one?.mode,
      one?.bytes.split('\n').filter((line) => !shared.has(line)),
    ]
  }
  const changed = changedPaths(from, to).filter((path) => paths.includes(path))
  return JSON.stringify(changed.map((path) => [path, only(from[path], to[path]), only(to[path], from[path])]))
}

/** Commits under `tip` that make the same change as the work, or as the last of its commits. */
function lookalikes({ base, head }: Checkout, files: Files, tip: Commit): Commit[] {
  const paths = changedPaths(base.files, files)
  const patchIn = ({ parents, files: own }: Commit) => patchOf(parents[0]?.files ?? {}, own, paths)
  const isCommitted = changedPaths(head.files, files).length === 0
  const wanted = [patchOf(base.files, files, paths), isCommitted && patchIn(head)]
  return [...tip.history].filter(
    (one) => one.parents.length === 1 && !base.holds(one) && wanted.includes(patchIn(one)),
  )
}

/**
 * Whether the base already has all that leads from the task's fork point to these files. It has them too if it had,
 * and somebody has changed the same lines since.
 */
export function isInBase(
  state: State,
  task: TaskName,
  upstream: Commit,
  files: Files = visible(state[task]),
) {
  const mergeInto = (commit: Commit) => mergeFiles(state[task].base.files, commit.files, files)
  const hasAll = (commit: Commit) => {
    const { merged, conflicts } = mergeInto(commit)
    return conflicts.length + changedPaths(commit.files, merged).length === 0
  }
  return tipsOf(state, task, upstream).some((tip) =>
    mergeInto(tip).conflicts.length > 0 ? lookalikes(state[task], files, tip).some(hasAll) : hasAll(tip),
  )
}

/** What `git merge` makes of the two. Nothing if they conflict. */
export function joined(ours: Commit, theirs: Commit): Commit | undefined {
  if (ours.holds(theirs)) return ours
  if (theirs.holds(ours)) return theirs
  const { merged, conflicts } = mergeFiles(ours.forkFrom(theirs).files, ours.files, theirs.files)
  return conflicts.length > 0 ? undefined : new Commit(merged, [ours, theirs])
}

/** The tasks on one that has landed get its base. */
export function leaving(state: State, landed: TaskName): State {
  const moved = tasksOn(state, landed).map((task) => [
    task,
    { ...state[task], on: state[landed].on, follows: true },
  ])
  return { ...state, ...Object.fromEntries(moved) }
}
