import { watch } from 'node:fs'
import { basename, dirname } from 'node:path'
import { isFolder } from '../store/files'
import { watchTree } from '../store/watch-tree'
import { formatOf } from './stored'
import type { Home } from './stored'

/** Reports any write to the conversations in some homes. */
export class HomeWatch {
  private readonly watched = new Map<string, Promise<() => unknown>>()

  constructor(private readonly onChange: () => void) {}

  /** Starts on folders that have appeared, and says whether there were any. An agent's folder is never made. */
  async update(homes: Home[]): Promise<boolean> {
    const before = this.watched.size
    for (const { provider, path, roots } of homes) {
      const format = formatOf(provider)
      for (const root of roots) this.add(root, () => watchTree(root, this.onChange))
      if (format.kind === 'lines') continue
      const file = format.file(path)
      this.add(dirname(file), async () => {
        const isNews = (name: string | null): boolean =>
          !name || (name.startsWith(basename(file)) && !name.endsWith('-shm'))
        const watcher = watch(
          dirname(file),
          { persistent: false },
          (_, name) => isNews(name) && this.onChange(),
        ).on('error', this.onChange)
        return () => watcher.close()
      })
    }
    const isNew = this.watched.size > before
    await Promise.all(this.watched.values())
    return isNew
  }

  async close(): Promise<void> {
    const all = [...this.watched.values()]
    this.watched.clear()
    await Promise.all(all.map(async (stop) => (await stop)()))
  }

  private add(folder: string, start: () => Promise<() => unknown>): void {
    if (this.watched.has(folder) || !isFolder(folder)) return
    // A folder that cannot be watched is forgotten, so each `update` reports it as new and it is read again.
    this.watched.set(
      folder,
      start().catch(() => (this.watched.delete(folder), () => undefined)),
    )
  }
}
