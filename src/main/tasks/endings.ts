import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import type { Params, Result } from '@shared/contract'
import { MusterError, messageOf } from '@shared/errors'
import { MiB } from '@shared/limits'
import type { Task } from '@shared/model'
import { plural } from '@shared/text'
import { currentBranch } from '../git/branches'
import { countOwnCommits } from '../git/rev-list'
import { resolveCommit } from '../git/rev-parse'
import { gitFolderOf, listWorktrees, worktreeRecord } from '../git/worktree'
import { beyondBudget, readContents } from './archive/contents'
import { sizeOf } from './archive/files'
import { archiveFolder } from './archive/layout'
import { applyBranchPlan, planBranch, readManifest, rebuildWorktree } from './archive/restore'
import { saveWorktree } from './archive/save'
import { repositoryOf } from './context'
import type { TaskContext } from './context'
import { lossesIn } from './losses'
import { firstFree } from './naming'
import { operate, stopSessions } from './operations'

const MOST_LISTED = 200

type Stakes = Result<'tasks.inspect'>

/** Archiving, restoring and deleting. Each is all or nothing, through the journal. */
export class Endings {
  constructor(
    private readonly context: TaskContext,
    /** Windows cannot delete a folder that is being watched. */
    private readonly unwatch: (taskId: string) => Promise<void>,
  ) {}

  async archive(id: string): Promise<Task> {
    const { store, git, journal } = this.context
    if (store.tasks.get(id).archived) return store.tasks.get(id)
    await this.operate(id, 'archiving', async (task) => {
      const { worktree } = task
      const archived = {
        archived: true,
        archivedAt: Date.now(),
        ports: undefined,
        pinned: undefined,
        missing: undefined,
      }
      if (!worktree) {
        await stopSessions(this.context, task)
        return store.tasks.update(id, archived)
      }
      const commonDir = await this.commonDirOf(task)
      const record = this.removableRecord(commonDir, worktree)
      if (!record)
        throw new MusterError(
          'not_found',
          `The worktree of "${task.title}" is missing. Mend the task, or delete it.`,
        )
      await stopSessions(this.context, task)
      await this.unwatch(id)

      journal.note({ taskId: id, commonDir, archive: true })
      const dropped = await saveWorktree(git, {
        taskId: id,
        commonDir,
        worktree,
        record,
        ignoredBudgetBytes: this.budgetBytes,
      })
      const branch = readManifest(commonDir, id).branch ?? null
      return store.tasks.update(id, { ...archived, branch, dropped: dropped.slice(-MOST_LISTED) }, () =>
        journal.note({ taskId: id, commonDir, worktree }),
      )
    })
    return store.tasks.get(id)
  }

  async restore(id: string): Promise<Task> {
    const { store, git, journal, ports, repositories } = this.context
    if (!store.tasks.get(id).archived) return store.tasks.get(id)
    await this.operate(id, 'restoring', async (task) => {
      const active = { archived: false, archivedAt: undefined, dropped: undefined }
      const oldWorktree = task.worktree
      if (!oldWorktree) return ports.assign((range) => store.tasks.update(id, { ...active, ports: range }))

      const commonDir = await this.commonDirOf(task)
      const place = await repositories.run(commonDir, async () => {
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
        place.warnings.push(
          `Not in the archive, so not restored: ${task.dropped
            .slice(-5)
            .map(({ path }) => path)
            .join(', ')}${task.dropped.length > 5 ? ' and more' : ''}.`,
        )
      }
      return ports.assign((range) =>
        store.tasks.update(id, { ...active, ...place, ports: range }, () =>
          journal.note({ taskId: id, commonDir, archive: true }),
        ),
      )
    })
    return store.tasks.get(id)
  }

  /** What archiving would leave out, and what deleting would lose. */
  async inspect(id: string): Promise<Stakes> {
    const { store, git } = this.context
    const task = store.tasks.get(id)
    const stakes: Stakes = { uncommitted: 0, dropped: [], losses: [], ownCommits: 0 }
    if (!task.worktree) return stakes
    const commonDir = await this.commonDirOf(task)
    const record = task.archived ? undefined : this.liveRecord(commonDir, task.worktree)
    if (record) {
      const contents = await readContents(git, task.worktree, record)
      stakes.uncommitted = contents.uncommitted.length
      stakes.dropped = beyondBudget(contents, this.budgetBytes)
        .slice(-MOST_LISTED)
        .map(({ path, bytes }) => ({ path, bytes }))
      stakes.losses = await lossesIn(git, task.worktree, contents)
    } else if (!task.archived && worktreeRecord(commonDir, task.worktree)) {
      stakes.losses = [
        'git’s record of the missing worktree, with whatever was staged; if it was only moved, locate it first',
      ]
    } else if (task.archived && existsSync(archiveFolder(commonDir, id))) {
      const { losses, head } = readManifest(commonDir, id)
      const stranded = head && task.branch ? await countOwnCommits(git, commonDir, head) : 0
      stakes.losses =
        stranded > 0 ? [...losses, `${plural(stranded, 'commit')} that only the archive still has`] : losses
    }
    const tip = task.branch && (await resolveCommit(git, commonDir, `refs/heads/${task.branch}`))
    if (tip && task.branch) stakes.ownCommits = await countOwnCommits(git, commonDir, tip, task.branch)
    return stakes
  }

  /** Refuses to lose anything unless forced. A branch goes only if asked, or if Muster made it and it has no commit of its own. */
  async delete({ id, force, deleteBranch }: Params<'tasks.delete'>): Promise<void> {
    const { store, git, journal, sessions, settings } = this.context
    const checkStakes = async (): Promise<Stakes> => {
      const stakes = await this.inspect(id)
      const losses = [
        ...stakes.losses,
        ...(deleteBranch && stakes.ownCommits > 0
          ? [`${plural(stakes.ownCommits, 'commit')} on its branch`]
          : []),
      ]
      if (losses.length === 0 || force) return stakes
      throw new MusterError(
        'conflict',
        `Deleting this task would lose ${losses.join('; ')}. Archive it, or pass "force".`,
      )
    }

    await this.operate(id, 'deleting', async (task) => {
      const commonDir = task.worktree && (await this.commonDirOf(task))
      const isThere =
        commonDir && task.worktree && !task.archived && this.removableRecord(commonDir, task.worktree)
      // Once so that a refusal stops nothing, and again for what was written meanwhile.
      if (!force) await checkStakes()
      await stopSessions(this.context, task)
      const { ownCommits } = await checkStakes()
      await this.unwatch(id)
      await sessions.removeAll(id)
      if (!commonDir) return store.tasks.remove(id)

      const name = task.branch ?? ''
      const isSpent =
        task.origin === 'new' &&
        ownCommits === 0 &&
        name !== task.base &&
        name.startsWith(settings().branchPrefix)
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
      return store.tasks.remove(id, () =>
        journal.note({
          taskId: id,
          commonDir,
          worktree,
          archive: task.archived,
          branch: commit ? { name, commit } : undefined,
        }),
      )
    })
  }

  /** The bytes that deleting the task would free. */
  async diskUse(id: string): Promise<number> {
    const task = this.context.store.tasks.get(id)
    if (!task.worktree || task.missing) return 0
    return sizeOf(task.archived ? archiveFolder(await this.commonDirOf(task), id) : task.worktree)
  }

  private get budgetBytes(): number {
    return this.context.settings().archiveIgnoredMb * MiB
  }

  private operate(
    id: string,
    operation: NonNullable<Task['operation']>,
    work: (task: Task) => Promise<unknown>,
  ): Promise<unknown> {
    const { journal, log } = this.context
    return operate(this.context, id, operation, (task) =>
      work(task).finally(() =>
        journal
          .clear(id)
          .catch((error: unknown) =>
            log(`Some files will be cleared at the next start: ${messageOf(error)}`),
          ),
      ),
    )
  }

  private async commonDirOf({ projectId }: Task): Promise<string> {
    return (await repositoryOf(this.context.git, this.context.store.projects.get(projectId))).commonDir
  }

  private liveRecord(commonDir: string, worktree: string): string | undefined {
    const record = worktreeRecord(commonDir, worktree)
    return record && gitFolderOf(worktree) === record ? record : undefined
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

    const record = this.liveRecord(commonDir, worktree)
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
