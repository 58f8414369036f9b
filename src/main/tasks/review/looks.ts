import { mkdirSync } from 'node:fs'
import { readdir, rm } from 'node:fs/promises'
import { delimiter, join } from 'node:path'
import { Emitter } from '@shared/emitter'
import { withOptions } from '../../git/git'
import type { Git } from '../../git/git'
import { readable, within } from '../../git/raw-path'
import { takeSnapshot } from '../../git/snapshot'
import type { Snapshot } from '../../git/snapshot'
import { commonDirOf } from '../../git/worktree'
import { removeFolder } from '../../store/files'
import { walk } from '../lifecycle/archive/files'
import { checkoutOf } from '../checkout'
import type { TaskContext } from '../context'

/** Each look renews the objects that it uses. */
const KEPT_MS = 5 * 60_000
const SWEEP_EVERY_MS = 60_000

/** Looking at a task's files makes git objects. They go into the data folder, never into the user's repository. */
export class Looks {
  readonly taken = new Emitter<{ taskId: string; snapshot: Snapshot }>()
  private readonly sweptAt = new Map<string, number>()

  constructor(private readonly context: TaskContext) {}

  /** A git that reads the repository and these tasks' looks, and writes only to the first one's. */
  git(root: string, taskId: string, ...others: string[]): Git {
    const folder = this.folderOf(taskId)
    mkdirSync(join(folder, 'pack'), { recursive: true })
    const borrowed = [join(commonDirOf(root), 'objects'), ...others.map((id) => this.folderOf(id))]
    const quoted = borrowed.map((path) => (path.includes(delimiter) ? JSON.stringify(path) : path))
    const env = { GIT_OBJECT_DIRECTORY: folder, GIT_ALTERNATE_OBJECT_DIRECTORIES: quoted.join(delimiter) }
    return withOptions(this.context.git, { owner: taskId, env })
  }

  async snapshot(taskId: string, root = checkoutOf(this.context.store, taskId).root): Promise<Snapshot> {
    await this.sweep(taskId)
    const snapshot = await takeSnapshot(this.git(root, taskId), root, this.context.scratchFolder)
    this.taken.emit({ taskId, snapshot })
    return snapshot
  }

  /** Keeps one tree beyond the sweeps, in place of the last. */
  async keep(root: string, taskId: string, tree: string): Promise<void> {
    const packs = join(this.folderOf(taskId), 'pack')
    const args = [
      'pack-objects',
      '--quiet',
      '--revs',
      '--local',
      '--window=0',
      '--missing=allow-any',
      join(packs, 'pack'),
    ]
    const { text: name } = await this.git(root, taskId)(root, args, { input: `${tree}^{tree}\n` })
    for (const file of await readdir(packs))
      if (!file.includes(name)) await rm(join(packs, file), { force: true })
  }

  forget(taskId: string): Promise<void> {
    this.sweptAt.delete(taskId)
    return removeFolder(this.folderOf(taskId))
  }

  /** Deletes what no look has used for `keptMs`. */
  async sweep(taskId: string, keptMs = KEPT_MS): Promise<void> {
    const [folder, now] = [this.folderOf(taskId), Date.now()]
    if (keptMs > 0 && now - (this.sweptAt.get(taskId) ?? 0) < SWEEP_EVERY_MS) return
    this.sweptAt.set(taskId, now)
    const files = await Array.fromAsync(walk(folder, '', (path) => readable(path) === 'pack')).catch(() => [])
    for (const [path, stats] of files)
      if (stats.isFile() && stats.mtimeMs < now - keptMs) await rm(within(folder, path), { force: true })
  }

  private folderOf(taskId: string): string {
    return join(this.context.tasksFolder, taskId, 'objects')
  }
}
