import { strict as assert } from 'node:assert'
import { until } from '../until'
import { allowedStates, asTheEngineSays, describe, outcomeOf, wrongEnding } from './attempts'
import type { Attempt } from './attempts'
import { suffer } from './faults'
import type { Fault } from './faults'
import { ASKED, Rest, isFollower, withOwnMoves } from './following'
import { Ledger } from './ledger'
import type { Line } from './ledger'
import { History } from './operation'
import type { Operation } from './operation'
import type { Refs, Rig } from './rig'
import { TASKS, checkoutDifferences, differences } from './state'
import type { Actor, State, TaskName } from './state'
import type { Tally } from './tally'

/** What happens at a step inside an operation: a fault, or somebody's edit or push. */
export interface Disturbance {
  what: Fault | Operation
  step: number
}

const PATIENCE_MS = 30_000

/** Takes steps on the real thing, and checks the five rules after each. */
export class Run {
  readonly ledger = new Ledger()
  readonly histories = { A: new History(), B: new History(), C: new History() }
  /** What has happened so far, for the report of a failure. */
  readonly trail: string[] = []
  /** These differ only in what an archive may hold, which cannot be seen until it is restored. */
  private states: State[] = []
  private refs: Refs = {}
  private underRefs = new Set<string>()
  private readonly rest: Rest

  constructor(
    readonly rig: Rig,
    readonly tally: Tally,
  ) {
    this.rest = new Rest(rig)
  }

  get state(): State {
    return this.states[0] ?? assert.fail('The run has not begun.')
  }

  async begin(): Promise<void> {
    await this.rig.open()
    this.states = [await this.observe()]
  }

  /** A step of the user or an agent. The model takes its result as given. */
  async act(
    name: string,
    actor: Actor,
    detail: string,
    action: () => boolean,
    movesRefs = false,
  ): Promise<void> {
    const { rig } = this
    const { ending, checkout } = rig.uninterrupted(() => {
      const isDone = action()
      if (movesRefs) [this.refs, this.underRefs] = [rig.observer.refs(), rig.linesUnderRefs()]
      return {
        ending: isDone ? ('done' as const) : ('refused' as const),
        checkout: rig.checkout(actor, this.refs),
      }
    })
    this.tally.steps++
    this.tally.add(name, ending)
    this.trail.push(`${actor}: ${name} ${detail}${ending === 'done' ? '' : ' (git refused)'}`)
    this.ledger.noteOwnChange(this.state[actor], checkout)
    this.states = this.states.map((state) => ({ ...state, [actor]: checkout, ...rig.branches(this.refs) }))
    this.report(this.ledger.audit(this.state, this.underRefs, () => false))

    const [before, refsBefore] = [this.state, this.refs]
    if (!(await this.rest.pending(before))) return
    await this.comeToRest(() => ({ allowed: this.states.flatMap(withOwnMoves) }))
    this.report([
      ...this.ledger.audit(this.state, this.underRefs, () => false),
      ...this.rewritten(refsBefore),
    ])
    await this.learnOwnMoves(before, [])
  }

  /** A step of the engine: one operation, or two at once. */
  async perform(operations: Operation[], disturbance?: Disturbance): Promise<void> {
    const [before, refsBefore] = [this.state, this.refs]
    const { attempts, isStruck } = await this.send(operations, disturbance)
    this.tally.steps++
    for (const { operation, outcome } of attempts) this.tally.add(operation.name, outcome.ending)
    if (operations.length > 1 && attempts.every(({ outcome }) => outcome.ending === 'done'))
      this.tally.add('two at once')

    const isDisturbed =
      isStruck || (attempts.length > 1 && operations.some((one) => one.isEnding ?? one.mayBeOvertaken))
    if (isDisturbed) this.rest.doubtAll()
    await this.comeToRest((found) => {
      const judged = attempts.map((attempt) => asTheEngineSays(attempt, found))
      const allowed = this.states.flatMap((state) => allowedStates(state, judged, isDisturbed, withOwnMoves))
      return { allowed, otherwise: wrongEnding(judged) }
    })

    const isConfirmed = (line: Line) =>
      attempts.some(
        ({ operation, outcome }) => outcome.ending !== 'refused' && operation.confirmsLoss?.(line),
      )
    this.report([
      ...this.ledger.audit(this.state, this.underRefs, isConfirmed),
      ...(operations.some(({ resetsBranch }) => resetsBranch) ? [] : this.rewritten(refsBefore)),
    ])
    if (isStruck || operations.some(({ isEnding }) => isEnding)) await this.checkCheckpoints()
    for (const attempt of attempts)
      if (attempt.outcome.ending === 'done' && this.isAlone(attempt, attempts, before))
        attempt.operation.learn?.(before, this.state, attempt.outcome.answer)
    await this.learnOwnMoves(before, attempts)
  }

  report(breaches: string[]): void {
    if (breaches.length > 0) throw new Error(breaches.slice(0, 8).join('\n'))
  }

  private async observe(): Promise<State> {
    const { found, refs, underRefs } = await this.rig.observe()
    ;[this.refs, this.underRefs] = [refs, underRefs]
    return found
  }

  /** Waits until the engine has done all that it does by itself, and has left one of the allowed states. */
  private async comeToRest(judge: (found: State) => { allowed: State[]; otherwise?: string }): Promise<void> {
    const deadline = Date.now() + PATIENCE_MS
    for (;;) {
      const { events } = this.rig.engine
      const heard = events.length
      const found = await this.observe()
      const { allowed, otherwise = '' } = judge(found)
      const mismatches = allowed.map((state) => differences(state, found))
      const fitting = allowed.filter((_, index) => mismatches[index]?.length === 0)
      const pending =
        fitting.length > 0 ? await this.rest.pending(withArchivesOf(fitting, found)[0] ?? found) : undefined
      if (fitting.length > 0 && !pending) return void (this.states = withArchivesOf(fitting, found))

      const breaches = pending
        ? [pending]
        : (mismatches.sort((a, b) => a.length - b.length)[0] ?? [otherwise])
      // What was seen may have been the middle of a move.
      const mayChange = pending ?? allowed.some((state) => TASKS.some((task) => isFollower(state[task])))
      if (!mayChange || Date.now() > deadline) this.report(breaches)
      const hasNews = () => events.slice(heard).some(({ type }) => type === 'task.updated')
      if (pending !== ASKED) await until(hasNews, () => breaches.join('\n'), PATIENCE_MS)
    }
  }

  /** Whether nothing else has changed its task: no other operation, and no move of the engine's own. */
  private isAlone(attempt: Attempt, all: Attempt[], before: State): boolean {
    const { actor } = attempt.operation
    if (actor === 'colleague') return false
    const isUnrelated = ({ actor: other, isEnding }: Operation) =>
      other !== actor &&
      !isEnding &&
      (other === 'colleague' || before[other].on !== actor) &&
      !isFollower(before[actor])
    return (
      all.every((other) => other === attempt || isUnrelated(other.operation)) &&
      allowedStates(before, all, false).some(
        (state) =>
          checkoutDifferences(actor, state[actor], this.state[actor]).length === 0 &&
          (state[actor].head !== before[actor].head || this.state[actor].head === before[actor].head),
      )
    )
  }

  /** Where a task has only followed its base, that can be undone like an update. */
  private async learnOwnMoves(before: State, attempts: Attempt[]): Promise<void> {
    for (const task of TASKS) {
      const [was, is] = [before[task], this.state[task]]
      const isActor = attempts.some(({ operation }) => operation.actor === task)
      if (was.status !== 'live' || is.status !== 'live' || was.base === is.base || was.head === is.head)
        continue
      if (is.on !== was.on && !isActor) this.tally.add('follow a landing')
      const last = isActor ? undefined : (await this.rig.checkpoints(task)).at(-1)
      if (last?.kind !== 'update' || this.rig.observer.commit(last.commit).parents[0] !== was.head) continue
      this.tally.add('follow')
      this.trail.push(`${task} has followed ${is.on}`)
      this.histories[task].learnUndo(was, is, { undo: last.id })
    }
  }

  private async send(operations: Operation[], disturbance?: Disturbance) {
    const attempts: Attempt[] = []
    const attempt = async (operation: Operation) =>
      attempts.push({ operation, outcome: await outcomeOf(operation) })
    const work = () => Promise.all(operations.map(attempt))
    const { what, step = 0 } = disturbance ?? {}
    const name = typeof what === 'object' ? `${what.actor === 'colleague' ? 'push' : 'edit'} meanwhile` : what
    let isStruck = false
    try {
      if (typeof what === 'object') isStruck = await this.rig.fuse.strikeAt(step, work, () => attempt(what))
      else if (what) isStruck = await suffer(this.rig, what, step, work)
      else await work()
    } finally {
      this.trail.push(attempts.map(describe).join(' || ') + (isStruck ? ` <${name} at step ${step}>` : ''))
    }
    if (name) this.tally.add(name, isStruck ? 'done' : 'refused')
    const isKilled = isStruck && what === 'kill'
    assert(isKilled || attempts.every(({ outcome }) => outcome.ending !== 'cut off'), 'The engine has ended.')
    return { attempts, isStruck }
  }

  /** Branches that Muster did not make may only gain commits. */
  private rewritten(before: Refs): string[] {
    const { observer } = this.rig
    return Object.entries(before)
      .filter(([name]) => /^refs\/heads\/(?!muster\/)/.test(name))
      .filter(
        ([name, tip]) => !this.refs[name] || !observer.commit(this.refs[name]).holds(observer.commit(tip)),
      )
      .map(([name]) => `F1: ${name} was rewritten`)
  }

  private async checkCheckpoints(): Promise<void> {
    for (const name of TASKS.filter((task) => this.state[task].status !== 'deleted')) {
      const listed = (await this.rig.checkpoints(name)).map(({ id }) => id)
      const gone = this.histories[name].moments.filter(({ id }) => !listed.includes(id))
      assert(gone.length === 0, `F1: ${gone.length} checkpoints of ${name} are gone`)
    }
  }
}

function withArchivesOf(fitting: State[], found: State): State[] {
  const archived: TaskName[] = TASKS.filter((name) => found[name].status === 'archived')
  const archives = fitting.map((state) =>
    Object.fromEntries(archived.map((name) => [name, { ...state[name], head: found[name].head }])),
  )
  const distinct = new Map(archives.map((archive) => [JSON.stringify(archive), archive]))
  return [...distinct.values()].map((archive) => ({ ...found, ...archive }))
}
