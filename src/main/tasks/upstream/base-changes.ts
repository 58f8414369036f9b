import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import { plural } from '@shared/text'
import { isMadeByMuster, listBranches } from '../../git/branches'
import { countLacking } from '../../git/history'
import { commitsMadeBy, reflogOf } from '../../git/reflog'
import { readRemotes } from '../../git/remotes'
import { isAncestor, mergeBase, resolveCommit } from '../../git/rev-parse'
import { checkoutOf, findCheckout, refuseIfMidMerge } from '../checkout'
import type { TaskContext } from '../context'
import { forkPoint } from '../fork-point'
import { KeyedQueue } from '../keyed-queue'
import type { Arrival } from './arrival'
import { baseHolds, headsOf, isFromHead, readBase } from './base'
import type { Based } from './base'
import { findCommitInBase } from './in-base'
import { lostOwnerOf, ownerOfBase, standsOn } from './stack'

const MOST_TAKEN_IN = 10
const ORPHANED = 'The task under it has been deleted'

type TakenIn = NonNullable<Task['takenIn']>[number]

const isBeingLanded = ({ landing }: Task): boolean =>
  landing?.state === 'merging' || landing?.state === 'checking'

const withEntry = ({ takenIn = [] }: Task, entry: TakenIn | undefined): TakenIn[] =>
  [...takenIn.filter(({ commit }) => commit !== entry?.commit), entry ?? []].flat().slice(-MOST_TAKEN_IN)

/** Which base a task has, and what under it is not its own. It changes rows only, and never files. */
export class BaseChanges {
  /** Is told of each task whose changes have to be counted anew. */
  onChange: (taskId: string) => void = () => undefined
  private readonly queue = new KeyedQueue()

  constructor(private readonly context: TaskContext) {}

  /** The user's choice. What the old base had stays out of the task's own work. */
  async change(id: string, wanted: string): Promise<void> {
    const { store, git, fetches } = this.context
    const { task, root } = checkoutOf(store, id)
    const { projectId, title } = task
    if (!task.worktree)
      throw new MusterError('unsupported', `"${title}" works in the project's own folder, and has no base.`)
    if (wanted === task.base) return
    const owner = ownerOfBase(store, projectId, wanted)
    if (wanted === task.branch || standsOn(store, owner, id))
      throw new MusterError(
        'invalid',
        `${wanted} is "${title}" itself or stands on it, so it cannot be its base.`,
      )
    if (!owner) await fetches.refresh(projectId, wanted)
    const next = { base: wanted, onTaskId: owner?.id }
    await this.queue.run(projectId, async () => {
      const base = isFromHead(wanted) ? undefined : await readBase(git, root, next)
      if (!base) throw new MusterError('not_found', `There is no branch, tag or commit named "${wanted}".`)
      refuseIfMidMerge(task, root)
      const fork = await forkPoint(git, root, store.tasks.get(id))
      const isShared = !fork || (await baseHolds(git, root, next, fork))
      if (isBeingLanded(store.tasks.get(id)))
        throw new MusterError('busy', `"${title}" is being landed on ${task.base}. Cancel that first.`)
      this.move(
        id,
        next,
        isShared ? undefined : { commit: fork },
        `Its base was changed from ${task.base} to ${wanted}.`,
      )
    })
  }

  /**
   * A task's work up to one commit has reached its base as another. Whoever has those commits no longer counts them
   * as their own, and if that was all of it, the tasks that stood on it move to that base. It can be repeated.
   */
  credit(landed: Task, { commit, landedAs, isPartial }: Arrival): Promise<void> {
    const { store } = this.context
    return this.queue.run(landed.projectId, async () => {
      const { path } = store.projects.get(landed.projectId)
      const holders = await this.branchesWithSomeOf(path, commit, [landedAs, landed.fork ?? []].flat())
      for (const task of store.tasks.of(landed.projectId)) {
        if (task.onTaskId === landed.id && !isPartial) await this.leave(task, landed, landedAs)
        else if (holders.has(task.branch ?? ''))
          await this.takeIn(task, task.id === landed.id, { commit, landedAs })
      }
    })
  }

  /** Says whether the merge of a task's pull request has been fetched, and so could be credited. */
  async creditPull(task: Task): Promise<boolean> {
    const { store, git } = this.context
    const { head: commit, mergeCommit: landedAs } = task.pull ?? {}
    const { path } = store.projects.get(task.projectId)
    if (!commit || !landedAs || !(await baseHolds(git, path, task, landedAs))) return false
    const isPartial = !(await isAncestor(git, path, `refs/heads/${task.branch}`, commit))
    await this.credit(task, { commit, landedAs, isPartial })
    return true
  }

  /** Finds a task a new base if its own has landed, has been renamed or is gone. `isAbsent`: from its remotes. */
  settle(id: string, isAbsent = false): Promise<void> {
    const { store } = this.context
    return this.queue.run(store.tasks.get(id).projectId, async () => {
      const task = store.tasks.find(id)
      const root = task && findCheckout(store, task)
      if (!task?.base || !root || task.operation || isBeingLanded(task)) return
      const parent = store.tasks.find(task.onTaskId ?? '')
      // Its landing may give it another branch, and moves the tasks on it in the end.
      if (parent && isBeingLanded(parent)) return
      if (!parent || parent.branch !== task.base) await this.findOwner(task, parent, root)
      else if (parent.archived || parent.isInBase) await this.leaveIfLanded(task, parent, root)
      await this.leaveIfGone(store.tasks.get(id), root, isAbsent)
    })
  }

  /** For a move of its branch. A change of base notes what the task stands on, so the two must take turns. */
  whileOnSameBase<Value>({ id, projectId, base, title }: Task, move: () => Promise<Value>): Promise<Value> {
    return this.queue.run(projectId, async () => {
      if (this.context.store.tasks.get(id).base !== base)
        throw new MusterError('conflict', `The base of "${title}" has changed meanwhile. Try again.`)
      return move()
    })
  }

  /** Keeps a commit of an earlier base out of the task's own work. */
  disown(id: string, commit: string): void {
    const { tasks } = this.context.store
    tasks.update(id, { takenIn: withEntry(tasks.get(id), { commit }) })
  }

  /** The task under it may have gone on in a new branch, have left for another, or have come back. */
  private async findOwner(task: Task, parent: Task | undefined, root: string): Promise<void> {
    const { store, git } = this.context
    const { id, base } = task
    if (parent && (await this.hasBranchedOff(parent, task, root))) {
      store.tasks.update(id, { base: parent.branch })
      store.timeline.add(
        id,
        'base',
        `"${parent.title}" has gone on in ${parent.branch}, which is now its base.`,
      )
      return this.onChange(id)
    }
    const owner = lostOwnerOf(store, task)
    // A task that only visits a branch of the user's does not own it.
    const isOwn = owner && (await isMadeByMuster(git, root, base ?? '', owner.origin === 'new'))
    const onTaskId = isOwn ? owner.id : undefined
    if (onTaskId === task.onTaskId) return
    const isOrphaned = !parent && !onTaskId && (await resolveCommit(git, root, `refs/heads/${base}`))
    const warning = `${ORPHANED}, so it would land on the branch ${base}. Change its base if it should not.`
    store.tasks.update(id, {
      onTaskId,
      warnings: [...store.tasks.get(id).warnings, ...(isOrphaned ? [warning] : [])],
    })
    this.onChange(id)
  }

  private async hasBranchedOff({ id, branch, origin }: Task, task: Task, root: string): Promise<boolean> {
    const { store, git } = this.context
    if (origin !== 'new' || ownerOfBase(store, task.projectId, branch)?.id !== id) return false
    const start = (await reflogOf(git, root, `refs/heads/${branch}`)).at(-1)?.commit
    return start !== undefined && start === (await resolveCommit(git, root, `refs/heads/${task.base}`))
  }

  private async takeIn(holder: Task, isItsOwn: boolean, { commit, landedAs }: Arrival): Promise<void> {
    const { store, git } = this.context
    const { path } = store.projects.get(holder.projectId)
    const [ref, root] = [`refs/heads/${holder.branch}`, findCheckout(store, holder)]
    const shared = await mergeBase(git, path, ref, [commit])
    if (!shared || !holder.base) return
    // The task that has landed may have taken these commits from this one, and then undone them.
    if (!isItsOwn && commitsMadeBy(await reflogOf(git, root ?? path, root ? 'HEAD' : ref)).has(shared)) return
    const task = store.tasks.find(holder.id)
    if (!task || task.takenIn?.some((known) => known.commit === shared && known.landedAs === landedAs)) return
    store.tasks.update(task.id, { takenIn: withEntry(task, { commit: shared, landedAs }) })
    this.onChange(task.id)
  }

  private async branchesWithSomeOf(cwd: string, commit: string, since: string[]): Promise<Set<string>> {
    const { git } = this.context
    const unshared = await git(cwd, [
      'rev-list',
      '--ignore-missing',
      '--topo-order',
      commit,
      '--not',
      ...since,
      '--',
    ])
    const oldest = unshared.text.split('\n').at(-1)
    if (!oldest) return new Set()
    const listing = ['for-each-ref', '--format=%(refname:lstrip=2)', '--contains', oldest, 'refs/heads']
    return new Set((await git(cwd, listing)).text.split('\n'))
  }

  private async leaveIfLanded(task: Task, parent: Task, root: string): Promise<void> {
    const { git } = this.context
    const [tip, base] = [
      await resolveCommit(git, root, `refs/heads/${task.base}`),
      await readBase(git, root, parent),
    ]
    // One that was put away before it had done anything has not landed.
    if (!tip || !base || (!parent.isInBase && tip === parent.fork)) return
    const landedAs = await findCommitInBase(git, root, tip, base)
    if (landedAs) await this.leave(task, parent, landedAs)
  }

  private async leave(task: Task, parent: Task, landedAs: string): Promise<void> {
    const { git, store } = this.context
    const root = findCheckout(store, task)
    const { path } = store.projects.get(task.projectId)
    // One that is archived may have been rebased since it was last measured.
    const fork =
      (await forkPoint(git, root ?? path, task, root ? 'HEAD' : `refs/heads/${task.branch}`)) ?? task.fork
    const entry =
      fork && !(await isAncestor(git, path, fork, landedAs)) ? { commit: fork, landedAs } : undefined
    this.move(task.id, parent, entry, `"${parent.title}" has landed, so its base is now ${parent.base}.`)
  }

  private async leaveIfGone(task: Task, root: string, isAbsent: boolean): Promise<void> {
    const { git, store } = this.context
    const old = await readBase(git, root, task)
    // A base that has no commit yet, or that was never pushed, is not gone.
    if (
      old
        ? !isAbsent ||
          !(await this.wasPushed(
            root,
            task,
            old.tips.map(({ ref }) => ref),
          ))
        : !task.fork
    )
      return
    const renamed = old ? undefined : await this.renamedTo(root, task.base ?? '')
    if (renamed) {
      const onTaskId = task.onTaskId ?? ownerOfBase(store, task.projectId, renamed)?.id
      store.tasks.update(task.id, { base: renamed, onTaskId })
      store.timeline.add(task.id, 'base', `Its base, ${task.base}, has been renamed to ${renamed}.`)
      return this.onChange(task.id)
    }

    const { path } = store.projects.get(task.projectId)
    const next = { base: (await listBranches(git, path)).defaultBranch ?? null }
    const base =
      next.base === task.base || next.base === task.branch ? undefined : await readBase(git, root, next)
    const fork = await forkPoint(git, root, task)
    if (!base || !fork) return
    const landedAs = await findCommitInBase(git, root, old?.newest.commit ?? fork, base)
    // The user's own branch lives on, whatever has become of its copy.
    if (old?.local && !landedAs) return
    const extra = landedAs
      ? 0
      : await countLacking(
          git,
          root,
          [fork],
          headsOf(base).map(({ commit }) => commit),
        )
    const warning =
      `Its base, ${task.base}, ${landedAs ? 'has been merged and deleted' : 'is gone'}, so it is now based on ${next.base}.` +
      (extra > 0
        ? ` ${next.base} lacks ${plural(extra, 'commit')} of ${task.base}, which now count as this task’s own.`
        : '')
    this.move(task.id, next, landedAs ? { commit: fork, landedAs } : undefined, warning, {
      warnings: [...store.tasks.get(task.id).warnings.filter((one) => !one.startsWith(ORPHANED)), warning],
      followsOnce: landedAs ? true : undefined,
    })
  }

  private async wasPushed(root: string, { base }: Task, refs: string[]): Promise<boolean> {
    const { git } = this.context
    const name = base ?? ''
    return (
      refs.some((ref) => ref.startsWith('refs/remotes/')) ||
      (await readRemotes(git, root)).isTracking(name) ||
      (await resolveCommit(git, root, `refs/remotes/${name}`)) !== undefined
    )
  }

  private async renamedTo(cwd: string, branch: string): Promise<string | undefined> {
    const search = ['--fixed-strings', `--grep-reflog=Branch: renamed refs/heads/${branch} to `]
    const flags = ['--walk-reflogs', '--no-show-signature', '--max-count=1', '--format=%gD', '--branches']
    const { text } = await this.context.git(cwd, ['log', ...flags, ...search, '--'], { allow: [128] })
    return /^(?:refs\/heads\/)?(.+)@\{/.exec(text)?.[1]
  }

  private move(
    id: string,
    { base, onTaskId }: Based,
    entry: TakenIn | undefined,
    text: string,
    more: Partial<Task> = {},
  ): void {
    const { store } = this.context
    const task = store.tasks.find(id)
    if (!task) return
    store.tasks.update(id, {
      base,
      onTaskId,
      takenIn: withEntry(task, entry),
      followsOnce: true,
      heldAt: undefined,
      warnings: task.warnings.filter((warning) => !warning.startsWith(ORPHANED)),
      landing: task.landing?.state === 'failed' ? undefined : task.landing,
      ...more,
    })
    store.timeline.add(id, 'base', text)
    this.onChange(id)
  }
}
