import { rm } from 'node:fs/promises'
import { join, sep } from 'node:path'
import { z } from 'zod'
import { deleteBranchAt } from '../../git/branches'
import type { Git } from '../../git/git'
import { deleteWorktree, worktreeRecord } from '../../git/worktree'
import { isFolder, isLocked, removeFolder } from '../../store/files'
import type { Records } from '../../store/records'
import type { Store } from '../../store/store'
import { findWrittenSince } from '../lifecycle/archive/files'
import { discardArchive } from '../lifecycle/archive/save'
import { dropStaleIncludes, hasPins } from './ignored'
import { Stage } from './stage'
import type { StageNote } from './stage'

const FIRST_RETRY_MS = 2000
const LONGEST_RETRY_MS = 5 * 60_000

/** Things on disk that no task owns, unless the operation under way commits. */
const debrisSchema = z.object({
  taskId: z.string(),
  commonDir: z.string(),
  worktree: z.string().optional(),
  /** Deleted only while it still points at this commit. */
  branch: z.object({ name: z.string(), commit: z.string() }).optional(),
  archive: z.boolean().optional(),
  /** When the worktree was last known to hold nothing but what was saved or confirmed. */
  checkedAt: z.number().optional(),
  /** Only the rest of a folder, which another program has open. It is no worktree any more. */
  isLocked: z.boolean().optional(),
})
type Debris = z.infer<typeof debrisSchema>

/** The second half of an operation, which is done however long it takes. */
const sequelSchema = z.discriminatedUnion('kind', [
  /** The base has, or is about to get, `commit`, made of the files of this checkpoint. The task is to stand on it. */
  z.object({
    kind: z.literal('follow'),
    taskId: z.string(),
    checkpointId: z.string(),
    commit: z.string(),
    branch: z.string().optional(),
    newBranch: z.string().optional(),
  }),
  /** The task has been deleted, and its checkpoints' refs are to go. */
  z.object({ kind: z.literal('forget'), taskId: z.string(), folder: z.string() }),
])
export type Sequel = z.infer<typeof sequelSchema>

/**
 * The record of intent, which makes work on disk all or nothing. An operation notes what it is about to make; the
 * transaction that changes the task swaps that note for one on what is no longer needed. Whatever is noted gets
 * settled: at once, or by the next start if the engine is killed.
 */
export class Journal {
  private readonly notes: Records<Debris>
  private readonly stages: Records<StageNote>
  private readonly sequels: Records<Sequel>
  private readonly retryDelays = new Map<string, number>()

  constructor(
    private readonly store: Store,
    private readonly git: Git,
  ) {
    this.notes = store.records('debris', debrisSchema)
    this.stages = store.records(
      'stages',
      z.object({ id: z.string(), root: z.string(), gitFolder: z.string() }),
    )
    this.sequels = store.records('sequels', sequelSchema)
  }

  all(): Debris[] {
    return this.notes.all()
  }

  note(debris: Debris): void {
    this.notes.set(debris.taskId, debris)
  }

  forget(taskId: string): void {
    this.notes.delete(taskId)
    this.retryDelays.delete(taskId)
  }

  promise(sequel: Sequel): void {
    this.sequels.set(`${sequel.kind} ${sequel.taskId}`, sequel)
  }

  promised<Kind extends Sequel['kind']>(kind: Kind): Extract<Sequel, { kind: Kind }>[] {
    return this.sequels
      .all()
      .filter((sequel): sequel is Extract<Sequel, { kind: Kind }> => sequel.kind === kind)
  }

  fulfil(kind: Sequel['kind'], taskId: string): void {
    this.sequels.delete(`${kind} ${taskId}`)
  }

  openStage(stage: Stage): void {
    this.stages.set(stage.note.id, stage.note)
    stage.open()
  }

  async closeStage(stage: Stage): Promise<void> {
    await stage.remove()
    this.stages.delete(stage.note.id)
  }

  stagedCheckouts(): string[] {
    return this.stages.all().map(({ root }) => root)
  }

  /** Finishes or undoes the changes of a checkout that were cut off, and says whether none is left. */
  async settle(root: string): Promise<boolean> {
    const { projects, tasks } = this.store
    for (const stage of this.stages.all().flatMap((note) => (note.root === root ? new Stage(note) : []))) {
      if (!stage.isReachable) {
        const isWanted =
          tasks.all().some((task) => task.worktree === root) ||
          projects.all().some(({ missing, path }) => missing ?? !isFolder(path))
        if (!isWanted) this.stages.delete(stage.note.id)
        continue
      }
      try {
        await stage.decide(this.git)
        await this.closeStage(stage)
      } catch (error) {
        // Its files and its branch are right, so other work can go on.
        if (!stage.isDone) throw error
      }
    }
    return !this.stagedCheckouts().includes(root)
  }

  /** For a project or a worktree that has been moved. */
  moveStages(from: string, to: string): void {
    const moved = (path: string): string =>
      (path + sep).startsWith(from + sep) ? to + path.slice(from.length) : path
    for (const { id, root, gitFolder } of this.stages.all())
      this.stages.set(id, { id, root: moved(root), gitFolder: moved(gitFolder) })
  }

  /** For a note that has lain a while: a worktree that was written to meanwhile is no longer debris. */
  async spareIfUsed(taskId: string): Promise<void> {
    const debris = this.notes.get(taskId)
    if (!debris?.worktree || !debris.checkedAt || debris.isLocked) return
    if (!(await findWrittenSince(debris.worktree, debris.checkedAt).catch(() => undefined))) return
    this.note({ ...debris, worktree: undefined, branch: undefined })
    this.store.notices.add(
      `Muster was cut off before it had removed ${debris.worktree}. Files were written there since, so it has been left.`,
    )
  }

  async clear(taskId: string): Promise<void> {
    const debris = this.notes.get(taskId)
    if (!debris) return
    if (debris.isLocked) return this.clearLocked(debris)
    const { commonDir, worktree, branch, archive } = debris
    if (worktree) {
      const record = worktreeRecord(commonDir, worktree)
      const hadPins = record && hasPins(record)
      try {
        await deleteWorktree(commonDir, worktree)
      } catch (error) {
        if (!isLocked(error)) throw error
        if (record) await removeFolder(record)
        this.leaveLocked({ ...debris, worktree })
      }
      if (hadPins) await dropStaleIncludes(this.git, commonDir)
    }
    // Before the next note, which needs room.
    if (archive && isFolder(commonDir)) await discardArchive(this.git, commonDir, taskId)
    if (branch && isFolder(commonDir)) {
      // The path may be used again, and must not be deleted a second time.
      this.note({ ...debris, worktree: undefined })
      // A git that was killed leaves its lock behind.
      await rm(join(commonDir, 'refs', 'heads', `${branch.name}.lock`), { force: true }).catch(
        () => undefined,
      )
      await deleteBranchAt(this.git, commonDir, branch.name, branch.commit)
    }
    this.forget(taskId)
  }

  /** Gives the folder a note of its own, so that it holds up nothing of its task. */
  private leaveLocked({ taskId, commonDir, worktree, checkedAt }: Debris & { worktree: string }): void {
    const id = `locked ${worktree}`
    this.note({ taskId: id, commonDir, worktree, checkedAt: checkedAt ?? Date.now(), isLocked: true })
    this.notes.set(taskId, { commonDir, ...this.notes.get(taskId), taskId, worktree: undefined })
    this.store.notices.add(
      `Another program has a file open in ${worktree}. Muster removes that folder once it is free.`,
    )
    this.retrySoon(id)
  }

  /** Anybody may have used the folder since, so it goes only once it has been seen to hold nothing new. */
  private async clearLocked({ taskId: id, commonDir, worktree, checkedAt = 0 }: Debris): Promise<void> {
    if (!worktree) return this.forget(id)
    try {
      const written = await findWrittenSince(worktree, checkedAt)
      // The user has removed it, and a new worktree has its name.
      if (worktreeRecord(commonDir, worktree)) return this.forget(id)
      if (!written) await removeFolder(worktree)
      else
        this.store.notices.add(
          `Another program kept Muster from removing ${worktree}. Files were written there since, so it has been left.`,
        )
    } catch {
      return this.retrySoon(id)
    }
    this.forget(id)
  }

  private retrySoon(id: string): void {
    const ms = this.retryDelays.get(id) ?? FIRST_RETRY_MS
    this.retryDelays.set(id, Math.min(LONGEST_RETRY_MS, ms * 2))
    // What fails here, as after the store has closed, is left to the next start.
    setTimeout(() => void this.clear(id).catch(() => undefined), ms).unref()
  }
}
