import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import type { Params } from '@shared/contract'
import { MusterError } from '@shared/errors'
import type { SizedPath, Task } from '@shared/model'
import { plural, someOf } from '@shared/text'
import { currentBranch, isMadeByMuster } from '../../git/branches'
import { resolveCommit } from '../../git/rev-parse'
import { listWorktrees, liveRecord, worktreeRecord } from '../../git/worktree'
import { readContents } from './archive/contents'
import type { Contents } from './archive/contents'
import { findWrittenSince, sizeOf } from './archive/files'
import { archiveFolder } from './archive/layout'
import { applyBranchPlan, planBranch, readManifest, rebuildWorktree } from './archive/restore'
import { saveWorktree } from './archive/save'
import { repositoryOf } from '../context'
import type { TaskContext } from '../context'
import { refreshPins } from '../files/ignored'
import { refuseIfChanged } from '../files/stakes'
import type { Stakes } from '../files/stakes'
import { firstFree } from './naming'
import type { Checkpoints } from '../review/checkpoints'
import type { Looks } from '../review/looks'
import { rememberFolder } from './folders'
import { stopSessions } from './stop-sessions'

const MOST_LISTED = 200
const MEASURING_PATIENCE_MS = 5000

interface Parts {
  stakes: Stakes
  checkpoints: Checkpoints
  looks: Looks
  /** Windows cannot delete a folder that is being watched. */
  unwatch: (taskId: string) => Promise<void>
  measure: (taskId: string, signal: AbortSignal) => Promise<void>
}

/** A turn to remove it begins by giving that up, so any refusal has to come before the turn. */
const isBeingChecked = ({ landing, checked }: Task): boolean =>
  checked?.state === 'running' || ['queued', 'checking', 'fixing'].includes(landing?.state ?? '')

/** Something outside Muster, such as an editor, can write while a task is being looked through. */
async function refuseIfWritten(
  { title }: Task,
  worktree: string,
  since: number,
  unread: Contents['ignored'],
): Promise<void> {
  const skipped = new Set(unread.map(({ raw }) => raw))
  const path = await findWrittenSince(worktree, since, (own) => skipped.has(own))
  if (path)
    throw new MusterError(
      'conflict',
      `${path} in "${title}" was written just now, so nothing was removed. Try again.`,
    )
}

/** Archiving, restoring and deleting. Each is all or nothing, through the journal. */
export class TaskRemoval {
  constructor(
    private readonly context: TaskContext,
    private readonly parts: Parts,
  ) {}

  /** Refuses as `archive` would at first, and stops nothing. */
  async checkDropping(task: Task, confirm: string | undefined): Promise<void> {
    if (confirm) this.agreedToDrop(task, await this.parts.stakes.contentsOf(task), confirm, false)
  }

  /** It drops only what `confirm` stands for. */
  async archive(id: string, confirm?: string): Promise<Task> {
    const { store, journal, operations } = this.context
    if (isBeingChecked(store.tasks.get(id))) await this.checkDropping(store.tasks.get(id), confirm)
    // An archived task is never measured again, and keeps the counts and the stage that it had.
    if (store.tasks.get(id).changes?.isStale)
      await this.parts.measure(id, AbortSignal.timeout(MEASURING_PATIENCE_MS))
    const done = await operations.run(id, { shown: 'archiving' }, async ({ task, git }) => {
      if (task.archived) return undefined
      const { worktree } = task
      if (task.lifecycle.state === 'creating')
        throw new MusterError('conflict', `"${task.title}" has no files to archive yet. Delete it instead.`)
      const archived = (dropped: SizedPath[]): Partial<Task> => ({
        lifecycle: { state: 'archived', at: Date.now(), dropped },
        ports: undefined,
        pinned: undefined,
      })
      if (!worktree) {
        await stopSessions(this.context, task)
        return store.tasks.update(id, archived([]))
      }
      const commonDir = await this.commonDirOf(task)
      const record = this.removableRecord(commonDir, worktree)
      if (!record)
        throw new MusterError(
          'not_found',
          `The worktree of "${task.title}" is missing. Mend the task, or delete it.`,
        )
      await this.checkDropping(task, confirm)
      await stopSessions(this.context, task)
      await this.parts.unwatch(id)

      const readAt = Date.now()
      const contents = await readContents(git, worktree, record)
      const tooLarge = this.agreedToDrop(task, contents, confirm, true)
      journal.note({ taskId: id, commonDir, archive: true })
      const dropped = await saveWorktree(git, { taskId: id, commonDir, worktree, record, contents, tooLarge })
      const branch = readManifest(commonDir, id).branch ?? null
      await this.parts.looks.sweep(id, 0)
      await this.context.sessionProcesses.stopOwnWork(id)
      const checkedAt = Date.now()
      await refuseIfWritten(task, worktree, readAt, tooLarge)
      return store.tasks.update(id, { ...archived(dropped.slice(-MOST_LISTED)), branch }, () =>
        journal.note({ taskId: id, commonDir, worktree, checkedAt }),
      )
    })
    const dropped = done?.dropped?.map(({ path }) => path) ?? []
    if (done)
      store.timeline.add(
        id,
        'lifecycle',
        dropped.length > 0 ? `Archived, without ${someOf(dropped, 5)}.` : 'Archived.',
      )
    return store.tasks.get(id)
  }

  async restore(id: string): Promise<Task> {
    const { store, journal, ports, repositories, operations } = this.context
    const done = await operations.run(id, { shown: 'restoring' }, async ({ task, git }) => {
      if (!task.archived) return undefined
      if (task.when) return store.tasks.update(id, { lifecycle: { state: 'backlog' } })
      const active = { lifecycle: { state: 'active' } } as const
      const oldWorktree = task.worktree
      if (!oldWorktree) return ports.assign((range) => store.tasks.update(id, { ...active, ports: range }))

      const commonDir = await this.commonDirOf(task)
      const location = await repositories.run(commonDir, async () => {
        const plan = await planBranch(git, commonDir, readManifest(commonDir, id))
        const worktree = firstFree(
          oldWorktree,
          (path) => existsSync(path) || Boolean(worktreeRecord(commonDir, path)),
        )
        journal.note({
          taskId: id,
          commonDir,
          worktree,
          branch: plan.make && { name: plan.make.branch, commit: plan.make.commit },
        })
        await rebuildWorktree(git, commonDir, id, worktree)
        const warning = await applyBranchPlan(git, worktree, plan)
        await refreshPins(this.context, worktree)
        const path = join(worktree, relative(oldWorktree, task.path))
        mkdirSync(path, { recursive: true })
        return {
          worktree,
          path,
          branch: (await currentBranch(git, worktree)) ?? null,
          warnings: warning ? [warning] : [],
        }
      })
      if (task.dropped?.length) {
        location.warnings.push(
          `Not in the archive, so not restored: ${task.dropped
            .slice(-5)
            .map(({ path }) => path)
            .join(', ')}${task.dropped.length > 5 ? ' and more' : ''}.`,
        )
      }
      return ports.assign((range) =>
        store.tasks.update(id, { ...active, ...location, ports: range }, () =>
          journal.note({ taskId: id, commonDir, archive: true }),
        ),
      )
    })
    if (done) store.timeline.add(id, 'lifecycle', 'Restored.')
    return store.tasks.get(id)
  }

  /** Loses only what was agreed to. A branch goes only if asked, or if Muster made it and it has no commit of its own. */
  async delete(request: Params<'tasks.delete'>): Promise<void> {
    const { store, journal, sessions, settings, operations } = this.context
    const { stakes, checkpoints, unwatch } = this.parts
    const { id, force, deleteBranch } = request
    const before = store.tasks.get(id)
    if (!force && isBeingChecked(before))
      await this.agreedToLose(before, await stakes.contentsOf(before), request, false)

    await operations.run(id, { shown: 'deleting' }, async ({ task, git }) => {
      const commonDir = task.worktree && (await this.commonDirOf(task))
      const isThere =
        commonDir && task.worktree && !task.archived && this.removableRecord(commonDir, task.worktree)
      // Once so that a refusal stops nothing, and again for what was written meanwhile.
      if (!force) await this.agreedToLose(task, await stakes.contentsOf(task), request, false)
      await stopSessions(this.context, task)
      const checkedAt = Date.now()
      // With force, a worktree that git can no longer read goes too.
      const isForced = force && !request.confirm
      const contents = isForced ? undefined : await stakes.contentsOf(task)
      const ownCommits = isForced
        ? (await stakes.branchOf(task)).ownCommits
        : await this.agreedToLose(task, contents, request, true)
      const promiseToForget = (): void => {
        if (task.worktree) rememberFolder(store, task, task.worktree)
        journal.fulfil('follow', id)
        journal.promise({ kind: 'forget', taskId: id, folder: store.projects.get(task.projectId).path })
      }
      if (!commonDir) {
        await unwatch(id)
        await sessions.removeAll(id)
        return store.tasks.remove(id, promiseToForget)
      }

      const name = task.branch ?? ''
      const isSpent =
        ownCommits === 0 &&
        name !== task.base &&
        name.startsWith(settings().branchPrefix) &&
        (task.origin === 'new' || (await isMadeByMuster(git, commonDir, name, false)))
      const isInUse = (await listWorktrees(git, commonDir)).some(
        ({ path, branch }) => branch === name && !(isThere && path === task.worktree),
      )
      const commit =
        name && (deleteBranch ?? isSpent) && !isInUse
          ? await resolveCommit(git, commonDir, `refs/heads/${name}`)
          : undefined
      // A folder that is no longer this worktree is somebody else's.
      const worktree =
        isThere || (!task.archived && !existsSync(task.worktree ?? '')) ? task.worktree : undefined
      await unwatch(id)
      await this.context.sessionProcesses.stopOwnWork(id)
      if (worktree && contents && !force) await refuseIfWritten(task, worktree, checkedAt, contents.ignored)
      await sessions.removeAll(id)
      return store.tasks.remove(id, () => {
        promiseToForget()
        journal.note({
          taskId: id,
          commonDir,
          worktree,
          checkedAt: Date.now(),
          archive: task.archived,
          branch: commit ? { name, commit } : undefined,
        })
      })
    })
    await checkpoints.forgetDeleted(id)
  }

  /** The bytes that deleting the task would free. */
  async diskUse(id: string): Promise<number> {
    const task = this.context.store.tasks.get(id)
    if (!task.worktree || task.missing) return 0
    return sizeOf(task.archived ? archiveFolder(await this.commonDirOf(task), id) : task.worktree)
  }

  private agreedToDrop(
    task: Task,
    contents: Contents | undefined,
    confirm: string | undefined,
    isStopped: boolean,
  ): Contents['ignored'] {
    const { dropped, confirmation } = this.parts.stakes.ofArchiving(contents)
    if (!confirm || dropped.length === 0) return []
    refuseIfChanged(task, confirm, confirmation, isStopped)
    return dropped
  }

  /** Resolves to the number of commits that only its branch has. */
  private async agreedToLose(
    task: Task,
    contents: Contents | undefined,
    { force, confirm, deleteBranch }: Params<'tasks.delete'>,
    isStopped: boolean,
  ): Promise<number> {
    const { losses, ownCommits, confirmation } = await this.parts.stakes.ofDeleting(task, contents)
    if (deleteBranch && ownCommits > 0) losses.push(`${plural(ownCommits, 'commit')} on its branch`)
    if (losses.length > 0 && confirm) refuseIfChanged(task, confirm, confirmation, isStopped)
    else if (losses.length > 0 && !force)
      throw new MusterError(
        'conflict',
        `Deleting this task would lose ${losses.join('; ')}. Archive it, or pass "force".`,
      )
    return ownCommits
  }

  private async commonDirOf({ projectId }: Task): Promise<string> {
    return (await repositoryOf(this.context.git, this.context.store.projects.get(projectId))).commonDir
  }

  /** The worktree's record, if the worktree is there. Throws if it must not be removed. */
  private removableRecord(commonDir: string, worktree: string): string | undefined {
    const { projects, tasks } = this.context.store
    const isInside = (path: string): boolean => (path + sep).startsWith(worktree + sep)
    const tenant =
      projects.all().find(({ path }) => isInside(path))?.name ??
      tasks.all().find((task) => task.worktree !== worktree && !task.archived && isInside(task.path))?.title
    if (tenant)
      throw new MusterError('conflict', `${worktree} also holds "${tenant}", so it cannot be removed.`)

    const record = liveRecord(commonDir, worktree)
    if (record && existsSync(join(record, 'locked'))) {
      const reason = readFileSync(join(record, 'locked'), 'utf8').trim()
      throw new MusterError(
        'conflict',
        `${worktree} is locked${reason && ` (${reason})`}. Run "git worktree unlock" on it first.`,
      )
    }
    return record
  }
}
