import { statSync, watch } from 'node:fs'
import type { FSWatcher } from 'node:fs'
import { join, relative, sep } from 'node:path'
import { foldersOf } from '../../git/raw-path'
import { gitFolderOf } from '../../git/worktree'
import { isFolder } from '../../store/files'
import { watchTree } from '../../store/watch-tree'

const STATE_FILES = /^(HEAD|index|MERGE_HEAD|rebase-merge|rebase-apply|muster-ignored|tables\.list)$/

/** Reports when a checkout's files, index or HEAD change. What git ignores is left unwatched. */
export class CheckoutWatch {
  private ignored = new Set<string>()
  private unwatched: string | undefined
  private stopWatching: (() => Promise<void>) | undefined
  private records: FSWatcher[] = []

  constructor(
    private readonly root: string,
    private readonly onChange: () => void,
  ) {}

  get isClosed(): boolean {
    return !this.stopWatching
  }

  /** Returns true if it had to start watching anew, in which case a change may have slipped by. */
  async update(ignored: string[]): Promise<boolean> {
    this.ignored = new Set(ignored)
    // A stage is there only for a moment.
    const lasting = ignored.filter((path) => !path.startsWith('.muster-') && isFolder(join(this.root, path)))
    const folders = ['.git', ...lasting].map((path) => join(this.root, path))
    const gitFolder = gitFolderOf(this.root)
    // A folder that was replaced is another one to the system.
    const identities = [this.root, gitFolder ?? this.root]
      .map((path) => statSync(path))
      .map(({ ino, birthtimeMs }) => `${ino} ${birthtimeMs}`)
    const wanted = [...identities, ...folders].join('\0')
    if (wanted === this.unwatched) return false
    await this.close()

    // With reftable, HEAD is kept there.
    this.records = (gitFolder ? [gitFolder, join(gitFolder, 'reftable')] : [])
      .filter(isFolder)
      .map((folder) =>
        watch(
          folder,
          { persistent: false },
          (_, name) => STATE_FILES.test(name ?? 'HEAD') && this.onChange(),
        ).on('error', this.onChange),
      )
    this.stopWatching = await watchTree(
      this.root,
      (paths) => {
        if (!paths) this.distrust()
        if (!paths || paths.some((path) => !this.isIgnored(path))) this.onChange()
      },
      folders,
    )
    this.unwatched = wanted
    return true
  }

  /** The next update starts watching anew. */
  distrust(): void {
    this.unwatched = undefined
  }

  async close(): Promise<void> {
    const { stopWatching } = this
    this.stopWatching = this.unwatched = undefined
    for (const record of this.records.splice(0)) record.close()
    await stopWatching?.()
  }

  private isIgnored(path: string): boolean {
    const own = relative(this.root, path).replaceAll(sep, '/')
    // A rule that fits a file need not fit a folder of the same name, and an ignore file counts even if it is ignored.
    const isKnown = this.ignored.has(own) && !own.endsWith('.gitignore') && !isFolder(path)
    return isKnown || foldersOf(own).some((folder) => this.ignored.has(folder))
  }
}
