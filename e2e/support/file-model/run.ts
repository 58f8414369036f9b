import { strict as assert } from 'node:assert'
import { allowedStates, asTheEngineSays, describe, outcomeOf, wrongEnding } from './attempts'
import type { Attempt } from './attempts'
import { suffer } from './faults'
import type { Fault } from './faults'
import { Ledger } from './ledger'
import type { Line } from './ledger'
import { History } from './operation'
import type { Operation } from './operation'
import type { Rig } from './rig'
import { TASKS, differences } from './state'
import type { Actor, State, TaskName } from './state'
import type { Tally } from './tally'

/** What happens at a step inside an operation: a fault, or somebody's edit. */
export interface Disturbance {
  what: Fault | Operation
  step: number
}

/** Takes steps on the real thing, and checks the five rules after each. */
export class Run {
  readonly ledger = new Ledger()
  readonly histories = { A: new History(), B: new History(), C: new History() }
  /** What has happened so far, for the report of a failure. */
  readonly trail: string[] = []
  /** These differ only in what an archive may hold, which cannot be seen until it is restored. */
  private states: State[] = []
  private refs: Record<string, string> = {}
  private underRefs = new Set<string>()

  constructor(
    readonly rig: Rig,
    readonly tally: Tally,
  ) {}

  get state(): State {
    return this.states[0] ?? assert.fail('The run has not begun.')
  }

  async begin(): Promise<void> {
    await this.rig.open()
    this.readRefs()
    this.states = [await this.rig.observe(this.main)]
  }

  /** A step of the user or an agent. The model takes its result as given. */
  act(name: string, actor: Actor, detail: string, action: () => boolean, movesRefs = false): void {
    const ending = action() ? 'done' : 'refused'
    this.tally.steps++
    this.tally.add(name, ending)
    this.trail.push(`${actor}: ${name} ${detail}${ending === 'done' ? '' : ' (git refused)'}`)
    if (movesRefs) this.readRefs()
    const { observer } = this.rig
    const checkout = observer.checkout(this.rig.rootOf(actor), this.main)
    this.ledger.noteOwnChange(this.state[actor], checkout)
    this.states = this.states.map((state) => ({
      ...state,
      [actor]: checkout,
      main: observer.tree(this.main),
    }))
    this.report(this.ledger.audit(this.state, this.underRefs, () => false))
  }

  /** A step of the engine: one operation, or two at once. */
  async perform(operations: Operation[], disturbance?: Disturbance): Promise<void> {
    const [before, refsBefore] = [this.state, this.refs]
    const { attempts, isStruck } = await this.send(operations, disturbance)
    this.tally.steps++
    for (const { operation, outcome } of attempts) this.tally.add(operation.name, outcome.ending)
    if (operations.length > 1 && attempts.every(({ outcome }) => outcome.ending === 'done'))
      this.tally.add('two at once')

    this.readRefs()
    const found = await this.rig.observe(this.main)
    const isDisturbed = isStruck || (attempts.length > 1 && operations.some(({ isEnding }) => isEnding))
    const judged = attempts.map((attempt) => asTheEngineSays(attempt, found))
    const allowed = this.states.flatMap((state) => allowedStates(state, judged, isDisturbed))
    const mismatches = allowed.map((state) => differences(state, found))
    const fitting = allowed.filter((_, index) => mismatches[index]?.length === 0)
    if (fitting.length === 0)
      this.report(mismatches.sort((a, b) => a.length - b.length)[0] ?? [wrongEnding(judged)])
    this.states = withArchivesOf(fitting, found)

    const isConfirmed = (line: Line) =>
      attempts.some(
        ({ operation, outcome }) => outcome.ending !== 'refused' && operation.confirmsLoss?.(line),
      )
    this.report([
      ...this.ledger.audit(this.state, this.underRefs, isConfirmed),
      ...this.rewritten(refsBefore),
    ])
    if (isStruck || operations.some(({ isEnding }) => isEnding)) await this.checkCheckpoints()
    for (const { operation, outcome } of attempts) {
      const isAlone = attempts.every(
        ({ operation: other }) => other === operation || (other.actor !== operation.actor && !other.isEnding),
      )
      if (outcome.ending === 'done' && isAlone) operation.learn?.(before, this.state, outcome.answer)
    }
  }

  report(breaches: string[]): void {
    if (breaches.length > 0) throw new Error(breaches.slice(0, 8).join('\n'))
  }

  private get main(): string {
    return this.refs['refs/heads/main'] ?? assert.fail('main is gone.')
  }

  private readRefs(): void {
    this.refs = this.rig.observer.refs()
    this.underRefs = this.rig.observer.linesUnderRefs()
  }

  private async send(operations: Operation[], disturbance?: Disturbance) {
    const attempts: Attempt[] = []
    const attempt = async (operation: Operation) =>
      attempts.push({ operation, outcome: await outcomeOf(operation) })
    const work = () => Promise.all(operations.map(attempt))
    const { what, step = 0 } = disturbance ?? {}
    const name = typeof what === 'object' ? 'edit meanwhile' : what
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
  private rewritten(before: Record<string, string>): string[] {
    return Object.entries(before)
      .filter(([name]) => /^refs\/heads\/(?!muster\/)/.test(name))
      .filter(([name, tip]) => !this.refs[name] || this.rig.observer.mergeBase(tip, this.refs[name]) !== tip)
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
  const archives = fitting.map((state) => Object.fromEntries(archived.map((name) => [name, state[name]])))
  const distinct = new Map(archives.map((archive) => [JSON.stringify(archive), archive]))
  return [...distinct.values()].map((archive) => ({ ...found, ...archive }))
}
