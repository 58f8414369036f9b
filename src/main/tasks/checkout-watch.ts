import { watch } from 'node:fs'
import type { FSWatcher } from 'node:fs'
import { join, relative, sep } from 'node:path'
import { gitFolderOf } from '../git/worktree'
import { isFolder } from '../store/files'
import { watchTree } from '../store/watch-tree'

/** Reports when a checkout's files, index or HEAD change. What git ignores is left unwatched. */
export class CheckoutWatch {
  private ignored = new Set<string>()
  private unwatched: string | undefined
  private stopWatching: (() => Promise<void>) | undefined
  private record: FSWatcher | undefined

  constructor(
    private readonly root: string,
    private readonly onChange: () => void,
  ) {}

  /** Returns true if it had to start watching anew, in which case a change may have slipped by. */
  async update(ignored: string[]): Promise<boolean> {
    this.ignored = new Set(ignored)
    const folders = ['.git', ...ignored.filter((path) => isFolder(join(this.root, path)))].map((path) =>
      join(this.root, path),
    )
    if (folders.join('\0') === this.unwatched) return false
    await this.close()

    const gitFolder = gitFolderOf(this.root)
    this.record = gitFolder
      ? watch(
          gitFolder,
          { persistent: false },
          (_, name) => (name === 'HEAD' || name === 'index') && this.onChange(),
        ).on('error', this.onChange)
      : undefined
    this.stopWatching = await watchTree(
      this.root,
      (paths) => (!paths || paths.some((path) => !this.isIgnored(path))) && this.onChange(),
      folders,
    )
    this.unwatched = folders.join('\0')
    return true
  }

  async close(): Promise<void> {
    const { stopWatching } = this
    this.stopWatching = this.unwatched = undefined
    this.record?.close()
    await stopWatching?.()
  }

  private isIgnored(path: string): boolean {
    const parts = relative(this.root, path).split(sep)
    return parts.some((_, index) => this.ignored.has(parts.slice(0, index + 1).join('/')))
  }
}
