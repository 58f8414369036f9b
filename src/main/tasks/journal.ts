import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { deleteBranchAt } from '../git/branches'
import type { Git } from '../git/git'
import { deleteWorktree } from '../git/worktree'
import { isFolder } from '../store/files'
import type { Shelf } from '../store/shelf'
import { discardArchive } from './archive/save'

/** Things on disk that no task owns, unless the operation under way commits. */
export interface Debris {
  taskId: string
  commonDir: string
  worktree?: string
  /** Deleted only while it still points at this commit. */
  branch?: { name: string; commit: string }
  archive?: boolean
}

/**
 * Makes work on disk all or nothing. An operation notes what it is about to make; the transaction that
 * changes the task swaps that note for one on what is no longer needed. Whatever is noted gets cleared
 * away: at once, or by the next start if the engine is killed.
 */
export class Journal {
  constructor(
    private readonly notes: Shelf<Debris>,
    private readonly git: Git,
  ) {}

  all(): Debris[] {
    return this.notes.all()
  }

  note(debris: Debris): void {
    this.notes.set(debris.taskId, debris)
  }

  forget(taskId: string): void {
    this.notes.delete(taskId)
  }

  async clear(taskId: string): Promise<void> {
    const debris = this.notes.get(taskId)
    if (!debris) return
    const { commonDir, worktree, branch, archive } = debris
    if (worktree) await deleteWorktree(commonDir, worktree)
    // The path may be used again, and must not be deleted a second time.
    this.note({ ...debris, worktree: undefined })
    if (archive && isFolder(commonDir)) await discardArchive(this.git, commonDir, taskId)
    if (branch && isFolder(commonDir)) {
      // A git that was killed leaves its lock behind.
      await rm(join(commonDir, 'refs', 'heads', `${branch.name}.lock`), { force: true }).catch(
        () => undefined,
      )
      await deleteBranchAt(this.git, commonDir, branch.name, branch.commit)
    }
    this.forget(taskId)
  }
}
