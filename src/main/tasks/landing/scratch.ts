import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, realpathSync } from 'node:fs'
import { rename } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { checkOutFiles } from '../../git/checkout'
import type { Git } from '../../git/git'
import { QUIETLY } from '../../git/snapshot'
import { populateSubmodules } from '../../git/submodules'
import { commonDirOf } from '../../git/worktree'
import { removeFolder } from '../../store/files'
import type { TaskContext } from '../context'
import { isForeign } from '../sandbox/guarded-git'
import { firstFree } from '../lifecycle/naming'

/** The worktree in which a landing is put together and tried. It is made when first needed. */
export class Scratch {
  readonly path: string
  /** It holds installed packages, whose removal nobody should wait for. */
  isHeavy = false
  private readonly debrisId: string

  constructor(
    private readonly context: TaskContext,
    private readonly git: Git,
    taskId: string,
    /** The task's own checkout. */
    readonly source: string,
  ) {
    // An earlier one may be left, with a file that is still open.
    this.path = firstFree(
      join(realpathSync.native(dirname(context.scratchFolder)), 'landing', taskId),
      existsSync,
    )
    this.debrisId = `landing ${taskId}`
  }

  /** Leaves it with that commit's files and nothing else. */
  async checkOut(commit: string): Promise<void> {
    const { git, path, source } = this
    const { journal, repositories } = this.context
    if (existsSync(path)) {
      await git(path, [...QUIETLY, 'update-ref', '--no-deref', 'HEAD', commit])
      await git(path, ['clean', '--quiet', '-ffdx'])
    } else {
      const commonDir = commonDirOf(source)
      journal.note({ taskId: this.debrisId, commonDir, worktree: path })
      mkdirSync(dirname(path), { recursive: true })
      await repositories.run(commonDir, () =>
        git(source, ['worktree', 'add', '--quiet', '--no-checkout', '--detach', '--', path, commit]),
      )
    }
    await checkOutFiles(git, path)
  }

  async addSubmodules(): Promise<void> {
    const { git, path, source } = this
    const isSandboxed = this.context.sandboxes.checkoutAround(source) !== undefined
    // One that a sandbox has made can name any origin, which would be fetched with the user's keys.
    await populateSubmodules(git, path, source, (copy) => !isSandboxed || !isForeign(source, copy))
  }

  async remove(): Promise<void> {
    const { journal, scratchFolder } = this.context
    if (this.isHeavy) {
      const aside = join(scratchFolder, `landed-${randomUUID()}`)
      // What cannot be moved is removed in place, and what is left aside goes at the next start.
      await rename(this.path, aside).catch(() => undefined)
      removeFolder(aside).catch(() => undefined)
    }
    await journal.clear(this.debrisId)
  }
}
