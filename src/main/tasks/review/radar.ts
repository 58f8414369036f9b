import { isDeepStrictEqual } from 'node:util'
import { messageOf } from '@shared/errors'
import type { Task } from '@shared/model'
import type { Conflict } from '@shared/review'
import { changedPlaces } from '../../git/changed-paths'
import { commitTree } from '../../git/commit-tree'
import { carryChanges, trialMerge, trialMerges, withoutSide } from '../../git/merge-tree'
import { touching } from '../../git/raw-path'
import { isAncestor } from '../../git/rev-parse'
import { rebaseIn } from '../../git/worktree'
import type { TaskContext } from '../context'
import { readFooting, targetOf } from '../fork-point'
import { KeyedQueue } from '../keyed-queue'
import { headsOf } from '../upstream/base'
import { retryDelay } from '../watching/retry-delay'
import { describeConflicts } from './describe-conflicts'
import type { Looks } from './looks'
import { carriedAlong, overlappingPairs } from './overlaps'

const GATHER_MS = 500
/** Each pair adds a folder to one variable of git's environment, and its files to one answer. */
const MOST_PAIRS_AT_ONCE = 32

/** A task as it was last measured. Its costlier facts are found when first needed. */
interface Side {
  paths: Set<string>
  touches: (path: string) => boolean
  files?: Promise<{ tree?: string; head?: string }>
  commit?: Promise<string>
  againstBase?: Promise<Conflict | undefined>
}

/** It lasts through every measuring that finds the same files, and with it what their merges gave. */
interface Version {
  key: string
  against: WeakMap<Version, Outcome>
}

/** Two tasks are level if they have one base, and neither conflicts with that. */
type Outcome = Record<'ifLevel' | 'otherwise', Conflict | undefined>

interface Entry {
  task: Task
  side: Side
}
type Party = Entry & { version: Version }
/** The older task comes first. */
type Pair = [Party, Party]

/** Gives nothing if the work fails, and notes that. */
type Attempt = <Value>(work: Promise<Value>) => Promise<Value | undefined>

const sideOf = (paths: Iterable<string>): Side => ({ paths: new Set(paths), touches: touching(paths) })
const rootOf = ({ worktree, path }: Task): string => worktree ?? path
const outcomeOf = ([ours, theirs]: Pair): Outcome | undefined => ours.version.against.get(theirs.version)

/** Finds which tasks would conflict with each other or with their base, uncommitted work included, by really merging them. */
export class Radar {
  private readonly sides = new Map<string, Side>()
  private readonly versions = new Map<string, Version>()
  private readonly found = new Map<string, Conflict[]>()
  private readonly timers = new Map<string, NodeJS.Timeout>()
  private readonly failures = new Map<string, number>()
  private readonly queue = new KeyedQueue()
  private isClosed = false

  constructor(
    private readonly context: TaskContext,
    private readonly looks: Looks,
  ) {
    context.store.lifetime.own(
      context.store.log.appended.on((change) => {
        const hasLeft =
          change.type === 'task.removed' ||
          (change.type === 'task.updated' && (change.task.archived || change.task.missing))
        if (hasLeft && this.forget(change.taskId)) this.scanSoon(change.projectId)
      }),
    )
  }

  /** `paths` are those that the task has changed since it left its base. */
  measured({ id, projectId, worktree }: Task, paths: string[]): void {
    if (!worktree) return
    const isRebasing = rebaseIn(worktree) !== undefined
    if (isRebasing) paths = [...paths, ...(this.sides.get(id)?.paths ?? [])]
    if (paths.length === 0 && !isRebasing && !this.sides.has(id)) return
    if (paths.length === 0 && !isRebasing) this.forget(id)
    else this.sides.set(id, sideOf(paths))
    this.scanSoon(projectId)
  }

  /** Waits for a scan that is due. */
  async list(projectId: string): Promise<Conflict[]> {
    await (this.timers.has(projectId)
      ? this.scan(projectId)
      : this.queue.run(projectId, async () => undefined))
    return this.found.get(projectId) ?? []
  }

  close(): void {
    this.isClosed = true
    this.timers.forEach((timer) => clearTimeout(timer))
  }

  private forget(taskId: string): boolean {
    this.versions.delete(taskId)
    return this.sides.delete(taskId)
  }

  private scanSoon(projectId: string): void {
    if (!this.timers.has(projectId) && !this.isClosed)
      this.timers.set(
        projectId,
        setTimeout(() => void this.scan(projectId), GATHER_MS),
      )
  }

  private scan(projectId: string): Promise<void> {
    const { store } = this.context
    clearTimeout(this.timers.get(projectId))
    this.timers.delete(projectId)
    return this.queue.run(projectId, async () => {
      if (this.isClosed) return
      const first = await this.tryAll(projectId)
      const { conflicts, hasFailed } =
        first.hasFailed && !this.isClosed ? await this.tryAll(projectId) : first
      const failures = hasFailed ? (this.failures.get(projectId) ?? 0) + 1 : 0
      this.failures.set(projectId, failures)
      if (hasFailed) setTimeout(() => this.scanSoon(projectId), retryDelay(failures)).unref()
      if (this.isClosed || isDeepStrictEqual(conflicts, this.found.get(projectId) ?? [])) return
      this.found.set(projectId, conflicts)
      store.log.record(`conflicts ${projectId}`, { type: 'conflicts.updated', projectId })
    })
  }

  private async tryAll(projectId: string): Promise<{ conflicts: Conflict[]; hasFailed: boolean }> {
    const { store, log } = this.context
    const entries = store.tasks.of(projectId).flatMap((task) => {
      const side = this.sides.get(task.id)
      return side ? { task, side } : []
    })
    let hasFailed = false
    const attempt: Attempt = (work) =>
      work.catch((error: unknown) => {
        if (!this.isClosed && !hasFailed) log(`A trial merge failed: ${messageOf(error)}`)
        hasFailed = true
        return undefined
      })
    const byTask = new Map<Task, Conflict[]>()
    const level = new Set<Task>()
    for (const { task, side } of entries) {
      const found = await attempt(
        (side.againstBase ??= this.tryBase(task, side)).then((one) => (one ? [one] : [])),
      )
      byTask.set(task, found ?? [])
      if (found?.length === 0) level.add(task)
    }
    const pairs = await this.pairsAmong(entries, attempt)
    await this.tryUntried(pairs, attempt)
    for (const pair of pairs) {
      const [{ task }, { task: other }] = pair
      const areLevel = task.base === other.base && level.has(task) && level.has(other)
      const conflict = outcomeOf(pair)?.[areLevel ? 'ifLevel' : 'otherwise']
      if (conflict) byTask.get(task)?.push(conflict)
    }
    // Git may have pruned what was remembered, so the next try looks afresh.
    if (hasFailed)
      for (const { task } of entries) {
        const side = this.sides.get(task.id)
        if (side) this.sides.set(task.id, sideOf(side.paths))
      }
    return { conflicts: [...byTask.values()].flat(), hasFailed }
  }

  private async pairsAmong(entries: Entry[], attempt: Attempt): Promise<Pair[]> {
    const overlapping = overlappingPairs(entries, ({ side }) => side.paths).filter(
      // Only one entrant of a race is kept.
      ([{ task }, other]) => !task.raceId || task.raceId !== other.task.raceId,
    )
    const parties = new Map<Entry, Party>()
    for (const entry of new Set(overlapping.flat())) {
      const version = await attempt(this.versionOf(entry))
      if (version) parties.set(entry, { ...entry, version })
    }
    return overlapping.flatMap(([one, other]): Pair[] => {
      const [ours, theirs] = [parties.get(one), parties.get(other)]
      return ours && theirs ? [[ours, theirs]] : []
    })
  }

  private async versionOf({ task, side }: Entry): Promise<Version> {
    const { tree, head } = await this.filesOf(task, side)
    const key = [tree, head, ...side.paths].join('\0')
    const last = this.versions.get(task.id)
    const version: Version = last?.key === key ? last : { key, against: new WeakMap() }
    if (this.sides.has(task.id)) this.versions.set(task.id, version)
    return version
  }

  /** In the middle of a rebase the files are on neither side, and the branch is still where it was. */
  private filesOf(task: Task, side: Side): NonNullable<Side['files']> {
    if (side.files) return side.files
    const head = rebaseIn(rootOf(task))?.tip
    return (side.files = head ? Promise.resolve({ head }) : this.looks.snapshot(task.id))
  }

  private commitOf(task: Task, side: Side): Promise<string> {
    const root = rootOf(task)
    return (side.commit ??= this.filesOf(task, side).then(({ tree, head = '' }) =>
      tree ? commitTree(this.looks.git(root, task.id), root, tree, 'Trial', head ? [head] : []) : head,
    ))
  }

  private async tryBase(task: Task, side: Side): Promise<Conflict | undefined> {
    const root = rootOf(task)
    const git = this.looks.git(root, task.id)
    const rebased = rebaseIn(root)?.tip
    const footing = await readFooting(git, root, task, rebased)
    if (!footing) return undefined
    const { fork, base } = footing
    const target = (await targetOf(git, root, footing)) ?? base.newest
    for (const { name, commit } of new Set([target, ...headsOf(base)])) {
      if (commit === fork) continue
      if (!rebased && !(await changedPlaces(git, root, fork, commit)).some(side.touches)) continue
      const ours = await this.commitOf(task, side)
      const isTarget = commit === target.commit
      // The task's side comes first.
      const merge =
        isTarget && !(await isAncestor(git, root, fork, commit))
          ? await carryChanges(git, root, { from: fork, to: commit, onto: ours })
          : await trialMerge(git, root, ours, commit)
      // What two copies of the base have against each other is not the task's doing.
      const counts = (path: string): boolean => isTarget || side.touches(withoutSide(path))
      const [conflict] = await describeConflicts(git, root, [{ taskIds: [task.id], merge, counts }])
      if (conflict) return { ...conflict, base: name }
    }
    return undefined
  }

  /** All that one task's change has made due are merged in one call. */
  private async tryUntried(pairs: Pair[], attempt: Attempt): Promise<void> {
    const untried = new Set(pairs.filter((pair) => !outcomeOf(pair)))
    const memberships = [...untried].flatMap((pair) => pair.map((party) => ({ party, pair })))
    const byParty = [...Map.groupBy(memberships, ({ party }) => party)]
    for (const [host, own] of byParty.sort(([, a], [, b]) => b.length - a.length)) {
      const due = own.map(({ pair }) => pair).filter((pair) => untried.delete(pair))
      while (due.length > 0 && !this.isClosed) {
        const some = due.splice(0, MOST_PAIRS_AT_ONCE)
        // One pair that cannot be merged must not hide the others.
        await this.tryPairs(host, some).catch(async () => {
          for (const pair of some) await attempt(this.tryPairs(host, [pair]))
        })
      }
    }
  }

  private async tryPairs({ task: host }: Party, pairs: Pair[]): Promise<void> {
    const root = rootOf(host)
    const others = pairs.flat().flatMap(({ task }) => (task === host ? [] : task.id))
    const git = this.looks.git(root, host.id, ...others)
    const commits: [string, string][] = []
    for (const [ours, theirs] of pairs)
      commits.push([await this.commitOf(ours.task, ours.side), await this.commitOf(theirs.task, theirs.side)])
    const trials = (await trialMerges(git, root, commits)).flatMap((merge, index) => {
      const [ours, theirs] = pairs[index] as Pair
      const taskIds = [ours.task.id, theirs.task.id]
      const isCarried = carriedAlong(ours.side.paths, theirs.side.paths)
      // One of them may be further behind the base, and what it has against that is not the other's doing.
      const isShared = (path: string): boolean =>
        [ours, theirs].every(({ side }) => side.touches(withoutSide(path))) || isCarried(path)
      const isEithers = (path: string): boolean => ours.side.paths.has(path) !== theirs.side.paths.has(path)
      return [
        { taskIds, merge, counts: (path: string) => isShared(path) || isEithers(path) },
        { taskIds, merge, counts: isShared },
      ]
    })
    const found = await describeConflicts(git, root, trials)
    for (const [index, [ours, theirs]] of pairs.entries())
      ours.version.against.set(theirs.version, { ifLevel: found[2 * index], otherwise: found[2 * index + 1] })
  }
}
