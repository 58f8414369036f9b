import { MusterError } from '@shared/errors'
import type { Strategy } from '@shared/review'
import { isAstray, joined, leaving, tipsOf } from './bases'
import { Commit } from './commit'
import { changedPaths, hasCrlf, isSame, isSameToGit, loosely, replacing } from './files'
import { mergeFiles } from './merge'
import { REFUSAL, anyOf } from './operation'
import type { Operation, Prediction } from './operation'
import { runGit } from './own-git'
import type { Run } from './run'
import { changing, visible } from './state'
import type { State, TaskName } from './state'

/** Whoever has the branch checked out moves with it, unless something of theirs is in the way. */
export function moveBranch(state: State, branch: TaskName | 'main', to: Commit): Prediction {
  const owner = branch === 'main' ? 'user' : branch
  const moved = branch === 'main' ? { ...state, main: to } : state
  if (branch === 'main' && state.user.branch !== 'main') return { results: [moved] }
  const { head, files, index, ignored, base } = state[owner]
  const [old, merged] = [head.files, to.files]
  const paths = changedPaths(old, merged)
  const isChanged = (path: string) => !isSameToGit(files[path], old[path]) || !isSame(index[path], old[path])
  const wouldBeLost = (path: string) =>
    ignored.includes(path) ||
    [files[path], index[path]].some(
      (file) => file && !isSameToGit(file, old[path]) && !isSameToGit(file, merged[path]),
    )
  if (paths.some(wouldBeLost)) return REFUSAL
  const result = changing(moved, owner, {
    files: replacing(files, paths, (path) => loosely(merged[path])),
    index: replacing(index, paths, (path) => merged[path]),
    head: to,
    base: branch === 'main' ? to : base,
  })
  return { results: [result], mayRefuse: paths.some((path) => isChanged(path) || hasCrlf(files[path])) }
}

/** F4: the base gains the task's own changes and nothing else, and the task then stands on it. */
function landOn(state: State, task: TaskName, ground: Commit | undefined, isPushed: boolean): Prediction {
  const { status, base, files, ignored, on } = state[task]
  if (status !== 'live' || !ground) return REFUSAL
  const own = visible(state[task])
  const { merged, conflicts } = mergeFiles(base.files, ground.files, own)
  const isEmpty = changedPaths(ground.files, merged).length === 0
  if (conflicts.length > 0 || isEmpty || ignored.some((path) => merged[path])) return REFUSAL
  const commit = new Commit(merged, [ground])
  const followed = replacing(files, changedPaths(own, merged), (path) => loosely(merged[path]))
  const landed = leaving(
    changing({ ...state, origin: isPushed ? commit : state.origin }, task, {
      files: followed,
      index: merged,
      head: commit,
      base: commit,
    }),
    task,
  )
  // Once origin has it, it has landed, whatever becomes of the user's own main.
  return { ...moveBranch(landed, on, commit), ifDisturbed: isPushed ? [landed] : [] }
}

/** A main that has diverged is merged with origin's only if it is to be pushed, or if the task builds on that. */
function predictLanding(
  state: State,
  task: TaskName,
  isPushed: boolean,
  upstream = state.origin,
): Prediction {
  const [tip, other] = tipsOf(state, task, upstream)
  if (!tip || !other) return landOn(state, task, tip, isPushed)
  const { head } = state[task]
  const onBoth = landOn(state, task, joined(tip, other), isPushed)
  if (isPushed || !tip.holds(head.forkFrom(tip, other))) return onBoth
  const onMain = landOn(state, task, tip, false)
  const isAtOdds =
    mergeFiles(head.forkFrom(other).files, other.files, visible(state[task])).conflicts.length > 0
  return anyOf([onMain, ...(isAtOdds ? [REFUSAL] : []), ...(isAstray(state, task) ? [onBoth] : [])])
}

/** Does what people do about a landing that would be refused, so that most landings get through. */
export async function clearTheWay(run: Run, task: TaskName, isPushed: boolean): Promise<void> {
  const isBlocked = () => predictLanding(run.state, task, isPushed).results.length === 0
  const { on } = run.state[task]
  if (isBlocked()) await runGit(run, on === 'main' ? 'user' : on, 'git commit')
  if (isBlocked() && !run.state.main.holds(run.state.origin)) await runGit(run, 'user', 'git pull')
  if (isBlocked()) await runGit(run, task, 'git rebase')
}

export async function land(run: Run, task: TaskName, strategy: Strategy, push: boolean): Promise<Operation> {
  const { rig, histories } = run
  const { id } = rig.tasks[task]
  const { on, head } = run.state[task]
  // Cleared, so that what the task says afterwards is about this landing.
  await rig.engine.call('tasks.cancelLanding', { id })
  let isReplayRefused = false
  return {
    name: `land by ${strategy}`,
    actor: task,
    detail: `on ${on}${push ? ', and push' : ''}`,
    async send() {
      histories[task].offered.push(head)
      const { landed, reason = '' } = await rig.engine.call('tasks.land', { id, strategy, push })
      isReplayRefused = /conflict|Replaying/.test(reason)
      if (!landed) throw new MusterError('failed', reason)
    },
    predict(state) {
      const { results, mayRefuse, ifDisturbed = [] } = predictLanding(state, task, push)
      // One of its commits may conflict although their sum does not.
      const isReplayed = strategy === 'rebase' || (strategy === 'merge' && isAstray(state, task))
      return {
        results,
        mayRefuse: mayRefuse || (isReplayed && isReplayRefused),
        ifDisturbed: push ? ifDisturbed : predictLanding(state, task, false, state.fetched).results,
      }
    },
    learn() {
      run.tally.add('land')
      if (push) run.tally.add('land and push')
      if (on !== 'main') run.tally.add('land on a task')
    },
    isSaidDone: (state) =>
      state[task].status === 'deleted' ? undefined : rig.tasks[task].landing?.state === 'landed',
  }
}
