// What the engine does by itself: it moves stacked tasks, and notices work that has reached a base by another way.
import { isInBase, leaving, targetsOf, tipsOf } from './bases'
import type { Commit } from './commit'
import { changedPaths } from './files'
import type { Rig } from './rig'
import { TASKS, changing } from './state'
import type { Checkout, State, TaskName } from './state'
import { predictUpdate } from './predict-update'

export const ASKED = 'The engine keeps having to be asked'

export const isFollower = ({ status, on, follows }: Checkout) =>
  status === 'live' && (on !== 'main' || follows)

const isBehind = (state: State, task: TaskName, upstream: Commit) =>
  targetsOf(state, task, upstream).some((target) => target !== state[task].base)

/** Its commits have, whatever it has written since. */
function hasArrived(state: State, task: TaskName, upstream: Commit): boolean {
  const { status, head, base } = state[task]
  const hasChanges = () => changedPaths(base.files, head.files).length > 0
  return status === 'live' && head !== base && hasChanges() && isInBase(state, task, upstream, head.files)
}

/** The task under this one, if its base has all that it has committed. */
function spentUnder(state: State, task: TaskName, upstream: Commit): TaskName | undefined {
  const { status, on } = state[task]
  if (status !== 'live' || on === 'main') return undefined
  return isInBase(state, on, upstream, state[on].head.files) ? on : undefined
}

function movesOf(state: State, task: TaskName, upstream: Commit): State[] {
  const checkout = state[task]
  const spent = spentUnder(state, task, upstream)
  const mayFollow = isFollower(checkout) && isBehind(state, task, upstream)
  return [
    ...(mayFollow ? predictUpdate(state, task, upstream).results : []),
    ...(spent ? [changing(state, task, { on: state[spent].on, follows: true })] : []),
    ...(hasArrived(state, task, upstream)
      ? [leaving(changing(state, task, { base: checkout.head }), task)]
      : []),
  ]
}

/** The state, and each that the engine may make of it unasked. */
export function withOwnMoves(state: State): State[] {
  const reached = new Map<string, State>()
  const visit = (from: State) => {
    const upstreams = [...new Set([from.fetched, from.origin])]
    for (const next of TASKS.flatMap((task) => upstreams.flatMap((one) => movesOf(from, task, one)))) {
      const key = JSON.stringify(TASKS.map((task) => [next[task].on, next[task].head, next[task].base]))
      if (reached.has(key)) continue
      reached.set(key, next)
      visit(next)
    }
  }
  visit(state)
  return [state, ...reached.values()]
}

/** Tells when the engine has nothing left to do by itself, so that the next step cannot race with it. */
export class Rest {
  /** Tasks of which the engine may have given up a move: after a conflict, or a fault. */
  private readonly doubtful = new Set<TaskName>()
  private readonly asked = new Map<TaskName, string>()

  constructor(private readonly rig: Rig) {}

  doubtAll(): void {
    for (const task of TASKS) this.doubtful.add(task)
  }

  /** What is still to come. A move that the engine may or may not make is asked for, which settles that. */
  async pending(state: State): Promise<string | undefined> {
    for (const task of TASKS) {
      const pending = await this.pendingOf(state, task)
      if (pending) return pending === ASKED ? ASKED : `${task} has yet to ${pending}`
    }
    return undefined
  }

  private async pendingOf(state: State, task: TaskName): Promise<string | undefined> {
    const { engine, tasks } = this.rig
    const { fetched, [task]: checkout } = state
    const { id, fork, heldAt } = tasks[task]
    if (hasArrived(state, task, fetched)) return 'be found in its base'
    if (!isFollower(checkout)) return void this.doubtful.delete(task)

    const spent = spentUnder(state, task, fetched)
    if (spent) {
      await engine.call('tasks.update', { id, base: this.rig.branchOf(state[spent].on) })
      return ASKED
    }
    if (!isBehind(state, task, fetched)) {
      this.doubtful.delete(task)
      if (fork !== checkout.base.id) return `know that it forks at ${checkout.base.id}, not at ${fork}`
      return checkout.follows ? 'know that it is up to date' : undefined
    }
    const copies = checkout.on === 'main' ? [state.main, fetched] : tipsOf(state, task, fetched)
    if (copies.some((tip) => tip.id === heldAt)) return undefined

    const { results, mayRefuse } = predictUpdate(state, task, fetched)
    if (results.length === 0) return void this.doubtful.add(task)
    if (!mayRefuse && !this.doubtful.has(task) && !isInBase(state, task, fetched)) return 'follow its base'
    const situation = JSON.stringify([checkout, copies])
    if (this.asked.get(task) === situation) return undefined
    this.asked.set(task, situation)
    this.doubtful.add(task)
    await engine.call('tasks.updateFromBase', { id }).catch(() => undefined)
    return ASKED
  }
}
