import { isDeepStrictEqual } from 'node:util'
import { messageOf } from '@shared/errors'
import { KiB } from '@shared/limits'
import type { Task } from '@shared/model'
import type { Conflict } from '@shared/review'
import { commitTree } from '../../git/commit-tree'
import type { Git } from '../../git/git'
import { carryChanges, conflictHunks, trialMerge, withoutSide } from '../../git/merge-tree'
import type { Merge } from '../../git/merge-tree'
import { readable, touching } from '../../git/raw-path'
import { isAncestor } from '../../git/rev-parse'
import { diffTrees } from '../../git/trees'
import { rebaseIn } from '../../git/worktree'
import type { TaskContext } from '../context'
import { readFooting, targetOf } from '../fork-point'
import { KeyedQueue } from '../keyed-queue'
import { headsOf } from '../upstream/base'
import { retryDelay } from '../watching/retry-delay'
import type { Looks } from './looks'

const GATHER_MS = 500
const MOST_PATHS = 100
const MOST_FILES_READ = 10
const MOST_HUNKS = 20
const LONGEST_SIDE = 2 * KiB

/** A task as it was last measured. Its costlier facts are found when first needed. */
interface Side {
  paths: Set<string>
  commit?: Promise<string>
  againstBase?: Promise<Conflict | undefined>
  against: WeakMap<Side, Promise<Conflict | undefined>>
}

/** Whether two sets of changes touch one path, or a file of one is a folder of the other. */
const overlaps = (a: Iterable<string>, b: Iterable<string>): boolean => [...a].some(touching(b))

/** Finds which tasks would conflict with each other or with their base, uncommitted work included, by really merging them. */
export class Radar {
  private readonly sides = new Map<string, Side>()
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
        if (hasLeft && this.sides.delete(change.taskId)) this.scanSoon(change.projectId)
      }),
    )
  }

  /** `paths` are those that the task has changed since it left its base. */
  measured({ id, projectId, worktree }: Task, paths: string[]): void {
    if (!worktree) return
    const isRebasing = rebaseIn(worktree) !== undefined
    if (isRebasing) paths = [...paths, ...(this.sides.get(id)?.paths ?? [])]
    if (paths.length === 0 && !isRebasing && !this.sides.has(id)) return
    if (paths.length === 0 && !isRebasing) this.sides.delete(id)
    else this.sides.set(id, { paths: new Set(paths), against: new WeakMap() })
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

  private scanSoon(projectId: string): void {
    if (!this.timers.has(projectId) && !this.isClosed)
      this.timers.set(
        projectId,
        setTimeout(() => void this.scan(projectId), GATHER_MS),
      )
  }

  private scan(projectId: string): Promise<void> {
    const { store, log } = this.context
    clearTimeout(this.timers.get(projectId))
    this.timers.delete(projectId)
    const tryAll = async (): Promise<{ conflicts: Conflict[]; hasFailed: boolean }> => {
      const entries = store.tasks.of(projectId).flatMap((task) => {
        const side = this.sides.get(task.id)
        return side ? { task, side } : []
      })
      const conflicts: Conflict[] = []
      let hasFailed = false
      const note = async (trial: Promise<Conflict | undefined>): Promise<void> => {
        try {
          const conflict = await trial
          if (conflict) conflicts.push(conflict)
        } catch (error) {
          if (!this.isClosed && !hasFailed) log(`A trial merge failed: ${messageOf(error)}`)
          hasFailed = true
        }
      }
      for (const [index, { task, side }] of entries.entries()) {
        await note((side.againstBase ??= this.tryBase(task, side)))
        for (const other of entries.slice(index + 1)) {
          // Only one entrant of a race is kept.
          if (task.raceId && task.raceId === other.task.raceId) continue
          if (!side.against.has(other.side))
            side.against.set(other.side, this.tryPair(task, side, other.task, other.side))
          await note(side.against.get(other.side) as Promise<Conflict | undefined>)
        }
      }
      // Git may have pruned what was remembered, so the next try starts afresh.
      if (hasFailed)
        for (const [id, { paths }] of this.sides) this.sides.set(id, { paths, against: new WeakMap() })
      return { conflicts, hasFailed }
    }
    return this.queue.run(projectId, async () => {
      if (this.isClosed) return
      const first = await tryAll()
      const { conflicts, hasFailed } = first.hasFailed && !this.isClosed ? await tryAll() : first
      const failures = hasFailed ? (this.failures.get(projectId) ?? 0) + 1 : 0
      this.failures.set(projectId, failures)
      if (hasFailed) setTimeout(() => this.scanSoon(projectId), retryDelay(failures)).unref()
      if (this.isClosed || isDeepStrictEqual(conflicts, this.found.get(projectId) ?? [])) return
      this.found.set(projectId, conflicts)
      store.log.record(`conflicts ${projectId}`, { type: 'conflicts.updated', projectId })
    })
  }

  /** In the middle of a rebase the files are on neither side, and the branch is still where it was. */
  private commitOf({ id, worktree, path }: Task, side: Side): Promise<string> {
    const root = worktree ?? path
    const tip = rebaseIn(root)?.tip
    return (side.commit ??= tip
      ? Promise.resolve(tip)
      : this.looks
          .snapshot(id)
          .then(({ tree, head }) =>
            commitTree(this.looks.git(root, id), root, tree, 'Trial', head ? [head] : []),
          ))
  }

  private async tryBase(task: Task, side: Side): Promise<Conflict | undefined> {
    const root = task.worktree ?? task.path
    const git = this.looks.git(root, task.id)
    const rebased = rebaseIn(root)?.tip
    const footing = await readFooting(git, root, task, rebased)
    if (!footing) return undefined
    const { fork, base } = footing
    const target = (await targetOf(git, root, footing)) ?? base.newest
    for (const { name, commit } of new Set([target, ...headsOf(base)])) {
      if (commit === fork) continue
      const moved = (await diffTrees(git, root, fork, commit)).map(({ path }) => readable(path))
      if (!rebased && !overlaps(side.paths, moved)) continue
      const ours = await this.commitOf(task, side)
      const isTarget = commit === target.commit
      // The task's side comes first.
      const trial =
        isTarget && !(await isAncestor(git, root, fork, commit))
          ? await carryChanges(git, root, { from: fork, to: commit, onto: ours })
          : await trialMerge(git, root, ours, commit)
      // What two copies of the base have against each other is not the task's doing.
      const counts = (path: string): boolean => isTarget || overlaps(side.paths, [withoutSide(path)])
      const conflict = await this.describe(git, root, [task.id], trial, counts)
      if (conflict) return { ...conflict, base: name }
    }
    return undefined
  }

  private async tryPair(task: Task, side: Side, other: Task, otherSide: Side): Promise<Conflict | undefined> {
    if (!overlaps(side.paths, otherSide.paths)) return undefined
    const [ours, theirs] = [await this.commitOf(task, side), await this.commitOf(other, otherSide)]
    // One of them may be further behind the base, and what it has against that is not the other's doing.
    const isShared = (path: string): boolean =>
      [side, otherSide].every(({ paths }) => overlaps(paths, [withoutSide(path)]))
    const isEithers = (path: string): boolean => side.paths.has(path) !== otherSide.paths.has(path)
    const areLevel =
      task.base === other.base &&
      !(await side.againstBase) &&
      !(await (otherSide.againstBase ??= this.tryBase(other, otherSide)))
    const root = task.worktree ?? task.path
    const git = this.looks.git(root, task.id, other.id)
    const trial = await trialMerge(git, root, ours, theirs)
    return this.describe(
      git,
      root,
      [task.id, other.id],
      trial,
      (path) => isShared(path) || (areLevel && isEithers(path)),
    )
  }

  private async describe(
    git: Git,
    root: string,
    taskIds: string[],
    trial: Merge,
    counts?: (path: string) => boolean,
  ): Promise<Conflict | undefined> {
    const counted = trial.paths.filter((path) => counts?.(path) ?? true)
    if (counted.length === 0) return undefined
    const paths = [...new Set(counted.map(withoutSide))].slice(0, MOST_PATHS)
    const hunks: Conflict['hunks'] = []
    for (const path of paths.slice(0, MOST_FILES_READ)) {
      const { text } = await git(root, ['cat-file', 'blob', `${trial.tree}:${path}`], { allow: [128] })
      for (const hunk of conflictHunks(text))
        hunks.push({
          path,
          line: hunk.line,
          ours: hunk.ours.slice(0, LONGEST_SIDE),
          theirs: hunk.theirs.slice(0, LONGEST_SIDE),
        })
    }
    return { taskIds, paths, hunks: hunks.slice(0, MOST_HUNKS) }
  }
}
