import { isDeepStrictEqual } from 'node:util'
import { Emitter } from '@shared/emitter'
import { furtherOutput, messageOf } from '@shared/errors'
import type { Workflow } from '@shared/stage'
import type { Clock } from './clock'
import type { Effects, Progress, Row, Runner, Signal, Steps, Subject } from './workflow'

/** Timers stand still while a machine sleeps, so the clock is read again this often. */
const LONGEST_WAIT_MS = 60_000

type Definition = Steps<unknown, unknown, unknown, unknown> & Effects<unknown, unknown, unknown, unknown>

interface Entry {
  row: Row
  definition: Definition
  effect?: { cancel: AbortController; done: Promise<void> }
  callOffTimer?: () => void
  /** While above zero, no effect is begun. */
  halts: number
  settle?: (result: unknown) => void
}

interface Storage {
  all(): Row[]
  set(id: string, row: Row): unknown
  delete(id: string): void
}

/** Runs every workflow. Each is a stored row, so it survives a restart and can be listed, paused and cancelled. */
export class Scheduler {
  readonly changed = new Emitter<Subject>()
  private readonly entries = new Map<string, Entry>()
  private readonly byTask = new Map<string | undefined, Set<Entry>>()
  /** By id, what a full disk has kept from being stored. Effects can be repeated, so work goes on meanwhile. */
  private readonly unsaved = new Map<string, Row | undefined>()
  private readonly stored: Row[]
  private readonly fromBefore: Entry[] = []
  private isRunning = false

  constructor(
    private readonly storage: Storage,
    private readonly clock: Clock,
    private readonly log: (line: string) => void,
  ) {
    this.stored = storage.all()
  }

  /** A task, or else a session, has at most one workflow of a kind. */
  define<State, Event, Result, Facts>(
    steps: Steps<State, Event, Result, Facts>,
    effects: Effects<State, Event, Result, Facts>,
  ): Runner<State, Result, Event> {
    const definition = { ...steps, ...effects } as Definition
    for (const row of this.stored.filter(({ kind }) => kind === steps.kind)) {
      const { success, data: state } = steps.schema.safeParse(row.state)
      if (success) this.fromBefore.push(this.insert({ ...row, state }, definition))
      else this.log(`A stored ${row.kind} workflow cannot be read, and is left out.`)
    }
    const entryOf = (subject: Subject): Entry | undefined => this.entries.get(idOf(steps.kind, subject))
    return {
      add: (subject, state, write = (store) => store()) => {
        const id = idOf(steps.kind, subject)
        if (this.entries.has(id)) throw new Error(`The workflow "${id}" is already there.`)
        const row = { id, kind: steps.kind, ...subject, isPaused: false, createdAt: this.clock.now(), state }
        // First, so that whatever is derived during the write sees it.
        const entry = this.insert(row, definition)
        try {
          write(() => this.storage.set(id, row))
        } catch (error) {
          this.remove(entry)
          throw error
        }
        this.unsaved.delete(id)
        const settled = new Promise<unknown>((resolve) => (entry.settle = resolve))
        this.changed.emit(row)
        this.proceed(entry)
        return { id, settled: settled as Promise<Result | undefined> }
      },
      stateOf: (subject) => entryOf(subject)?.row.state as State | undefined,
      send: (subject, event) => {
        const entry = entryOf(subject)
        if (entry) this.deliver(entry, event)
      },
      replace: (subject, state, write) => {
        const entry = entryOf(subject)
        if (!entry || entry.effect) throw new Error(`The ${steps.kind} workflow cannot be changed just now.`)
        const before = entry.row
        entry.row = { ...before, state, isPaused: false }
        try {
          write(() => this.storage.set(before.id, entry.row))
        } catch (error) {
          entry.row = before
          throw error
        }
        this.unsaved.delete(before.id)
        this.changed.emit(entry.row)
        this.proceed(entry)
      },
    }
  }

  /** Until this, workflows are only stored. */
  start(): void {
    this.isRunning = true
    for (const entry of this.fromBefore.splice(0))
      if (!entry.row.isPaused) this.deliver(entry, { type: 'restarted' })
    for (const entry of this.entries.values()) this.proceed(entry)
  }

  list(): (Workflow & Progress)[] {
    return [...this.entries.values()].map(describe).sort((a, b) => a.createdAt - b.createdAt)
  }

  of(taskId: string | undefined): (Workflow & Progress)[] {
    return [...(this.byTask.get(taskId) ?? [])].map(describe)
  }

  find(kind: Row['kind'], subject: Subject): (Workflow & Progress) | undefined {
    const entry = this.entries.get(idOf(kind, subject))
    return entry && describe(entry)
  }

  /** Tells a task's workflows, or those without a task. */
  tell(taskId: string | undefined, signal: Signal): void {
    for (const entry of this.byTask.get(taskId) ?? [])
      if (this.isRunning && !entry.row.isPaused) this.deliver(entry, signal)
  }

  /** Each resolves once the effect under way has ended. One that has got too far may finish its workflow instead. */
  pause(id: string): Promise<void> {
    return this.halting(id, (entry) => {
      const { isPaused, hasFailed, isDormant } = describe(entry)
      if (isPaused || hasFailed || isDormant) return
      this.update(entry, { isPaused: true })
      this.deliver(entry, { type: 'paused' })
      if (this.entries.get(id) === entry) entry.definition.paused?.(entry.row)
      entry.settle?.(undefined)
    })
  }

  cancel(id: string): Promise<void> {
    return this.halting(id, (entry) => this.finish(entry, undefined))
  }

  async pauseAll(): Promise<void> {
    await Promise.all([...this.entries.keys()].map((id) => this.pause(id)))
  }

  /** Also tries one that has failed again. */
  resume(id: string): void {
    const entry = this.entries.get(id)
    if (!entry) return
    this.update(entry, { isPaused: false })
    this.deliver(entry, { type: 'resumed' })
  }

  /** Call when the disk has room again. */
  saveAgain(): void {
    for (const [id, row] of this.unsaved) this.save(id, row)
  }

  /** The rows stay as they are, for the next start. */
  async close(): Promise<void> {
    this.isRunning = false
    await Promise.all(
      [...this.entries.keys()].map((id) => this.halting(id, (entry) => entry.settle?.(undefined))),
    )
    this.saveAgain()
  }

  private async halting(id: string, then: (entry: Entry) => void): Promise<void> {
    const entry = this.entries.get(id)
    if (!entry) return
    entry.halts++
    entry.callOffTimer?.()
    entry.effect?.cancel.abort(new Error('It was cancelled.'))
    if (entry.effect) await entry.effect.done
    if (this.entries.get(id) === entry) then(entry)
    entry.halts--
    this.proceed(entry)
  }

  private deliver(entry: Entry, event: unknown): void {
    const { definition, row } = entry
    if (this.entries.get(row.id) !== entry) return
    const next = definition.step(row.state, event, definition.facts(row.state, row))
    if ('result' in next) return this.finish(entry, next.result)
    this.update(entry, next)
    if (describe(entry).hasFailed) entry.settle?.(undefined)
    this.proceed(entry)
  }

  private proceed(entry: Entry): void {
    const { definition, row } = entry
    if (
      !this.isRunning ||
      entry.effect ||
      entry.halts > 0 ||
      row.isPaused ||
      this.entries.get(row.id) !== entry
    )
      return
    entry.callOffTimer?.()
    const plan = definition.plan(row.state)
    if (plan === 'perform') this.perform(entry)
    else if (plan !== 'wait') {
      const wake = (): void =>
        this.clock.now() >= plan.wakeAt ? this.deliver(entry, { type: 'timer' }) : this.proceed(entry)
      entry.callOffTimer = this.clock.after(
        Math.max(0, Math.min(LONGEST_WAIT_MS, plan.wakeAt - this.clock.now())),
        wake,
      )
    }
  }

  private perform(entry: Entry): void {
    const { definition, row } = entry
    const cancel = new AbortController()
    const done = Promise.resolve()
      .then(() => (cancel.signal.throwIfAborted(), definition.perform(row.state, row, cancel.signal)))
      .catch((error: unknown) =>
        cancel.signal.aborted
          ? undefined
          : { type: 'error', reason: messageOf(error), output: furtherOutput(error) },
      )
      .then((event) => {
        entry.effect = undefined
        if (event) this.deliver(entry, event)
      })
      .catch((error: unknown) => this.log(`The ${row.kind} workflow has failed: ${messageOf(error)}`))
    entry.effect = { cancel, done }
  }

  private finish(entry: Entry, result: unknown): void {
    const { row, definition } = entry
    entry.callOffTimer?.()
    entry.effect?.cancel.abort()
    this.remove(entry)
    // Before the row goes, so that a kill between the two loses no outcome.
    definition.finished?.(result, row)
    this.save(row.id, undefined)
    this.changed.emit(row)
    entry.settle?.(result)
  }

  private update(entry: Entry, changes: Partial<Row>): void {
    const row = { ...entry.row, ...changes }
    if (isDeepStrictEqual(row, entry.row)) return
    entry.row = row
    this.save(row.id, row)
    this.changed.emit(row)
  }

  private save(id: string, row: Row | undefined): void {
    try {
      if (row) this.storage.set(id, row)
      else this.storage.delete(id)
      this.unsaved.delete(id)
    } catch {
      this.unsaved.set(id, row)
    }
  }

  private insert(row: Row, definition: Definition): Entry {
    const entry = { row, definition, halts: 0 }
    this.entries.set(row.id, entry)
    this.byTask.set(row.taskId, (this.byTask.get(row.taskId) ?? new Set()).add(entry))
    return entry
  }

  private remove(entry: Entry): void {
    const { id, taskId } = entry.row
    this.entries.delete(id)
    this.byTask.get(taskId)?.delete(entry)
    if (this.byTask.get(taskId)?.size === 0) this.byTask.delete(taskId)
  }
}

const idOf = (kind: Row['kind'], { taskId, sessionId }: Subject): string => `${kind} ${sessionId ?? taskId}`

function describe({ row: { state, ...row }, definition }: Entry): Workflow & Progress {
  return { ...row, ...definition.describe(state) }
}
