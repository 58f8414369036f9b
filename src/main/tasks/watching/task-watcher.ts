import { setImmediate as breathe, setTimeout as delay } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { Emitter } from '@shared/emitter'
import { messageOf } from '@shared/errors'
import type { Project, Task } from '@shared/model'
import { withOptions } from '../../git/git'
import type { Git } from '../../git/git'
import { readStatus } from '../../git/status'
import { isMidMerge, makePrivate } from '../../git/worktree'
import { checkoutAround } from '../checkout'
import { forkPoint } from '../fork-point'
import type { Looks } from '../review/looks'
import { catchUp, standingOf } from './base-moves'
import type { Standing } from './base-moves'
import { BaseWatch } from './base-watch'
import { measureChanges } from './change-size'
import type { Measurement } from './change-size'
import { CheckoutWatch } from './checkout-watch'
import type { TaskContext } from '../context'
import { PresenceWatch } from './presence-watch'
import { judgeProgress } from './progress'
import type { Progress } from './progress'
import { retryDelay } from './retry-delay'
import { markStoredAsStale, noteStale } from './staleness'

/** A burst of writes is measured once, and a constant stream this often. */
const SETTLE_MS = 400
/** Agents that never stop writing must not keep a caller waiting. */
const LONGEST_SETTLING_MS = 5000
/** At a start, the window and the sessions come first. */
const SURVEY_AFTER_MS = 1500
/** A task that has been due for this long says so. Most are measured sooner, and need no word. */
const STALE_AFTER_MS = 2000
const ROWS_AT_ONCE = 50

interface Entry {
  root: string
  watch: CheckoutWatch
  timer?: NodeJS.Timeout
  /** Runs from when it became due. */
  staleTimer?: NodeJS.Timeout
  measuring?: Promise<void>
  failures: number
  /** What the last look at its files found. */
  seen?: string
  /** How often a change has been reported since. */
  news: number
  /** Those who wait for a measuring that has not begun. */
  waiting: (() => void)[]
  /** How often it has become due. */
  asked: number
  /** What was read of its folder since it last became due, for a task that shares it. */
  reading?: Measurement
  /** Set while most moves of its base would change only how far it is behind. */
  standing?: Standing
}

/** Keeps each task's change size, branch and presence current from file events. While nothing changes, nothing runs. */
export class TaskWatcher {
  /** With the paths that the task has changed since it left its base, and the folders that it has emptied. */
  readonly measured = new Emitter<{ task: Task; paths: string[]; hasFooting: boolean }>()
  /** With a project's folder, and which of its branches may have moved. */
  readonly refsMoved = new Emitter<{ project: Project; concerns: (branch: string) => boolean }>()
  /** Is told of a task whose changes its base has under another commit. */
  onArrival: (task: Task, arrival: NonNullable<Progress['arrival']>) => Promise<void> = async () => undefined
  /** Its changes have just been found in its base. */
  readonly landed = new Emitter<Task>()
  private readonly bases: BaseWatch
  private readonly entries = new Map<string, Entry>()
  /** Measured one at a time: edits first, then those that were never measured since the start. */
  private readonly due = { edited: new Set<string>(), unmeasured: new Set<string>() }
  /** Those whose base may have moved, first while more is gathered and then when they are due. */
  private readonly baseMoved = { gathered: new Set<string>(), due: new Set<string>() }
  private readonly stored = new Set<string>()
  private readonly presence = new PresenceWatch((path) => this.checkPresenceSoon(path))
  private checkTimer: NodeJS.Timeout | undefined
  private baseTimer: NodeJS.Timeout | undefined
  private measuring: Promise<void> | undefined
  private isClosed = false
  private unsubscribe = (): void => undefined

  constructor(
    private readonly context: TaskContext,
    private readonly looks: Looks,
    private readonly checkPresence: () => void,
  ) {
    markStoredAsStale(context.store)
    this.bases = new BaseWatch(context.git, (projectPath, concerns) => {
      const project = this.isClosed
        ? undefined
        : context.store.projects.all().find(({ path }) => path === projectPath)
      if (!project) return
      this.refsMoved.emit({ project, concerns })
      for (const { id, base, branch } of context.store.tasks.of(project.id))
        if (!this.entries.has(id)) continue
        else if (branch && concerns(branch)) this.measureSoon(id)
        else if (base && concerns(base)) this.baseMoved.gathered.add(id)
      if (this.baseMoved.gathered.size > 0)
        this.baseTimer ??= setTimeout(() => this.enqueueBaseMoves(), SETTLE_MS)
    })
  }

  /** Resolves once every change that has been noticed in a project is measured. */
  async settled(projectId: string): Promise<void> {
    this.surveyStored()
    this.enqueueBaseMoves()
    for (const [id, entry] of this.entries) {
      if (!entry.timer || this.context.store.tasks.find(id)?.projectId !== projectId) continue
      clearTimeout(entry.timer)
      entry.timer = undefined
      this.enqueue(id, 'edited')
    }
    await Promise.race([this.measuring, delay(LONGEST_SETTLING_MS, undefined, { ref: false })])
  }

  /** Has `refsMoved` report on a project that may have no task. */
  async watchRefs({ path }: Project): Promise<void> {
    if (!this.isClosed) await this.bases.add(path)
  }

  /** For when a task has just done something. Until its changes are counted, it says so. */
  measureNow(id: string, signal?: AbortSignal): Promise<void> {
    const entry = this.entries.get(id)
    if (!entry || signal?.aborted) return Promise.resolve()
    this.context.store.tasks.observe(id, { isMeasuring: true })
    clearTimeout(entry.timer)
    entry.timer = undefined
    entry.news++
    this.enqueue(id, 'edited')
    return new Promise((resolve) => {
      entry.waiting.push(resolve)
      signal?.addEventListener('abort', () => resolve())
    })
  }

  /** A look at a task's files has found this. If they changed and no event said so, the watch is made anew. */
  saw(id: string, files: string): void {
    // Somebody is looking at it, so it waits for no survey.
    if (this.stored.delete(id)) this.enqueue(id, 'edited')
    if (this.due.unmeasured.delete(id)) this.due.edited.add(id)
    const entry = this.entries.get(id)
    if (!entry || entry.seen === files) return
    const isMissed = entry.seen !== undefined && entry.news === 0
    Object.assign(entry, { seen: files, news: 0 })
    if (!isMissed) return
    // The event may only be late.
    setTimeout(() => {
      if (entry.news > 0 || entry.seen !== files) return
      entry.watch.distrust()
      this.measureSoon(id)
    }, SETTLE_MS).unref()
  }

  start(): void {
    const { store } = this.context
    if (this.isClosed) return
    this.checkPresence()
    for (const { path } of store.projects.all()) this.presence.add(path)
    for (const task of store.tasks.all().reverse())
      if (this.follow(task)) this.stored.add(task.id)
      // Its project is no repository any more, say.
      else if (task.changes?.isStale && !task.operation) store.tasks.observe(task.id, { changes: undefined })
    setTimeout(() => this.surveyStored(), SURVEY_AFTER_MS).unref()
    this.unsubscribe = store.log.appended.on((change) => {
      if (change.type === 'task.updated' && this.follow(change.task))
        this.enqueue(change.task.id, 'unmeasured')
      if (change.type === 'task.removed') void this.unwatch(change.taskId)
      if (change.type === 'project.removed')
        void this.bases.keepOnly(store.projects.all().map(({ path }) => path))
      if (change.type === 'project.updated') this.presence.add(change.project.path)
      if (change.type === 'project.updated' && change.project.missing)
        void this.bases.remove(change.project.path)
    })
  }

  async unwatch(id: string): Promise<void> {
    const entry = this.entries.get(id)
    this.entries.delete(id)
    clearTimeout(entry?.timer)
    clearTimeout(entry?.staleTimer)
    for (const resolve of entry?.waiting ?? []) resolve()
    await entry?.measuring
    if (this.context.store.tasks.find(id)?.isMeasuring && !this.entries.get(id)?.waiting.length)
      this.context.store.tasks.observe(id, { isMeasuring: undefined })
    await entry?.watch.close()
  }

  async close(): Promise<void> {
    this.isClosed = true
    this.unsubscribe()
    clearTimeout(this.checkTimer)
    clearTimeout(this.baseTimer)
    this.presence.close()
    await Promise.all(Array.from(this.entries.keys(), (id) => this.unwatch(id)))
    await this.measuring
    await this.bases.keepOnly([])
  }

  private surveyStored(): void {
    for (const id of this.stored) this.enqueue(id, 'unmeasured')
    this.stored.clear()
  }

  /** Says whether the task has a new folder to measure. */
  private follow({ id, worktree, path, projectId, lifecycle, operation }: Task): boolean {
    if (operation) return false
    const isGit = this.context.store.projects.find(projectId)?.isGit
    const root = lifecycle.state !== 'active' || !isGit ? undefined : (worktree ?? checkoutAround(path))
    if (root === this.entries.get(id)?.root) return false
    void this.unwatch(id)
    if (!root) return false

    this.presence.add(root)
    if (worktree) this.makePrivate(worktree)
    const entry: Entry = {
      root,
      failures: 0,
      waiting: [],
      news: 0,
      asked: 0,
      watch: new CheckoutWatch(root, () => this.measureSoon(id)),
    }
    this.entries.set(id, entry)
    return true
  }

  private makePrivate(worktree: string): void {
    try {
      makePrivate(worktree)
    } catch (error) {
      this.context.log(`Could not make ${worktree} private: ${messageOf(error)}`)
    }
  }

  private checkPresenceSoon(path: string | undefined): void {
    clearTimeout(this.checkTimer)
    this.checkTimer = setTimeout(this.checkPresence, SETTLE_MS)
    // It may have been replaced by another.
    for (const [id, { root }] of this.entries) if (root === path) this.measureSoon(id)
  }

  private measureSoon(id: string): void {
    const entry = this.entries.get(id)
    if (!entry) return
    entry.news++
    entry.timer ??= setTimeout(() => {
      entry.timer = undefined
      this.enqueue(id, 'edited')
    }, SETTLE_MS)
  }

  private enqueue(id: string, reason: keyof TaskWatcher['due']): void {
    this.due[reason].add(id)
    const entry = this.entries.get(id)
    if (entry) Object.assign(entry, { asked: entry.asked + 1, reading: undefined })
    this.markIfLate(id)
    this.measuring ??= Promise.resolve().then(() => this.measureAll())
  }

  private markIfLate(id: string): void {
    const { store } = this.context
    const entry = this.entries.get(id)
    if (entry && !store.tasks.find(id)?.changes?.isStale)
      entry.staleTimer ??= setTimeout(() => noteStale(store, id, true), STALE_AFTER_MS).unref()
  }

  /** Its row is up to date. If it has become due again meanwhile, that wait counts from now. */
  private caughtUp(id: string, entry: Entry): void {
    clearTimeout(entry.staleTimer)
    entry.staleTimer = undefined
    if (this.due.edited.has(id) || this.baseMoved.due.has(id)) this.markIfLate(id)
  }

  private enqueueBaseMoves(): void {
    const { gathered, due } = this.baseMoved
    clearTimeout(this.baseTimer)
    this.baseTimer = undefined
    for (const id of gathered) {
      due.add(id)
      this.markIfLate(id)
    }
    gathered.clear()
    this.measuring ??= Promise.resolve().then(() => this.measureAll())
  }

  /** Only the tasks that a move can bear on are measured again. */
  private async followBases(): Promise<void> {
    const { store, git } = this.context
    const ids = [...this.baseMoved.due]
    this.baseMoved.due.clear()
    const follow = catchUp(git, store)
    for (const [index, id] of ids.entries()) {
      if (index % ROWS_AT_ONCE === ROWS_AT_ONCE - 1) await breathe()
      const entry = this.entries.get(id)
      if (!entry || this.due.edited.has(id)) continue
      // Whatever fails here is reported by the measuring.
      const next = entry.standing && (await follow(id, entry.standing).catch(() => undefined))
      if (next) {
        entry.standing = next
        noteStale(store, id, false)
        this.caughtUp(id, entry)
      } else this.enqueue(id, 'edited')
    }
  }

  private async measureAll(): Promise<void> {
    const { edited, unmeasured } = this.due
    for (;;) {
      while (this.baseMoved.due.size > 0) await this.followBases()
      const id = edited.values().next().value ?? unmeasured.values().next().value
      if (!id) break
      edited.delete(id)
      unmeasured.delete(id)
      const entry = this.entries.get(id)
      if (entry) await (entry.measuring = this.measure(id, entry))
    }
    this.measuring = undefined
  }

  /** Tasks in a project's own folder have no base, and those that are due by now get the same answer. */
  private async read(git: Git, entry: Entry, task: Task): Promise<Measurement> {
    const { store } = this.context
    const { root, watch, reading } = entry
    entry.reading = undefined
    // With the watches in place first, one measuring is enough. If they fail, that is reported after it.
    if (watch.isClosed && entry.failures === 0) await this.watchFirst(git, entry, task).catch(() => undefined)
    else if (reading) return reading
    const isPlain = (one: Task | undefined): boolean => one !== undefined && !one.base && !one.fork
    const sharers = (isPlain(task) ? [...this.due.edited] : []).flatMap((id) => {
      const other = this.entries.get(id)
      return other?.root === root && isPlain(store.tasks.find(id)) ? { other, asked: other.asked } : []
    })
    const found = await measureChanges(git, root, task)
    for (const { other, asked } of sharers) if (other.asked === asked) other.reading = found
    return found
  }

  private async watchFirst(git: Git, { root, watch }: Entry, { projectId }: Task): Promise<void> {
    await this.bases.add(this.context.store.projects.get(projectId).path)
    await watch.update((await readStatus(git, root)).ignored)
  }

  private async measure(id: string, entry: Entry): Promise<void> {
    const { store, git, log } = this.context
    const waiting = entry.waiting.splice(0)
    entry.standing = undefined
    const save = (changes: Partial<Task>): Task | false =>
      this.entries.get(id) === entry &&
      store.tasks.observe(id, { ...changes, isMeasuring: entry.waiting.length > 0 || undefined })
    try {
      const before = store.tasks.get(id)
      const own = withOptions(git, { owner: id })
      const { size, status, paths, emptied, head, fork, footing } = await this.read(own, entry, before)
      const { isFailureOver, isCheckStale, arrival, ...progress } = await judgeProgress(
        this.looks,
        before,
        entry.root,
        { footing, paths, head },
      )
      // Against a fork point from before a rebase or a reset, the base's own commits pass for landed work.
      const hasMoved =
        (arrival ?? progress.landedTree !== before.landedTree) &&
        (isMidMerge(entry.root) || (await forkPoint(git, entry.root, before)) !== fork)
      const { base, takenIn } = store.tasks.find(id) ?? before
      // Or its base has been changed meanwhile.
      if (hasMoved || base !== before.base || !isDeepStrictEqual(takenIn, before.takenIn)) {
        entry.waiting.push(...waiting.splice(0))
        return this.enqueue(id, 'edited')
      }
      if (arrival) await this.onArrival(before, arrival)
      const { revision = 0, landing, checked } = store.tasks.find(id) ?? before
      const task = save({
        ...progress,
        fork: fork ?? before.fork,
        changes: size,
        revision: revision + 1,
        ...(status.branch && { branch: status.branch }),
        ...(isFailureOver && landing?.at === before.landing?.at && { landing: undefined }),
        ...(checked?.tree &&
          checked.tree === before.checked?.tree && {
            checked: { ...checked, isStale: isCheckStale || undefined },
          }),
      })
      if (!task) return
      this.caughtUp(id, entry)
      const places = [...paths, ...emptied]
      this.measured.emit({ task, paths: task.isInBase ? [] : places, hasFooting: footing !== undefined })
      if (task.isInBase && task.landedTree !== before.landedTree) this.landed.emit(task)
      if (footing && head && status.branch && !arrival)
        entry.standing = await standingOf(own, entry.root, { before, task, footing, paths: places, head })
      const areNew = [
        await this.bases.add(store.projects.get(task.projectId).path),
        await entry.watch.update(status.ignored),
      ]
      if (areNew.includes(true)) this.enqueue(id, 'edited')
      entry.failures = 0
    } catch (error) {
      if (this.entries.get(id) !== entry) return
      // No size is better than one that may be stale.
      save({ changes: undefined })
      this.caughtUp(id, entry)
      this.checkPresence()
      const task = store.tasks.find(id)
      if (entry.failures === 0 && !task?.missing && !task?.operation)
        log(`Cannot follow the changes in ${entry.root}: ${messageOf(error)}`)
      entry.watch.distrust()
      setTimeout(
        () => this.entries.get(id) === entry && entry.failures > 0 && this.measureSoon(id),
        retryDelay(++entry.failures),
      ).unref()
    } finally {
      for (const resolve of waiting) resolve()
    }
  }
}
