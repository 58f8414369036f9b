import { watch } from 'node:fs'
import type { FSWatcher } from 'node:fs'
import { basename, dirname, join } from 'node:path'

/** Tells when a folder may have been moved, removed or replaced. It gets no event of its own for that; its parent does. */
export class PresenceWatch {
  private readonly parents = new Map<string, { names: Set<string>; watcher: FSWatcher }>()

  /** `path` is absent where the system does not say which folder it was. */
  constructor(private readonly onChange: (path?: string) => void) {}

  add(path: string): void {
    const parent = dirname(path)
    const known = this.parents.get(parent)
    const names = (known?.names ?? new Set([basename(parent)])).add(basename(path))
    if (known) return
    try {
      const watcher = watch(parent, { persistent: false }, (_, name) => {
        if (name === basename(parent)) {
          this.parents.delete(parent)
          watcher.close()
        }
        if (!name) this.onChange()
        else if (names.has(name)) this.onChange(join(parent, name))
      })
      this.parents.set(parent, { names, watcher: watcher.on('error', () => undefined) })
    } catch {
      // The parent is gone too, which the task already shows.
    }
  }

  close(): void {
    for (const { watcher } of this.parents.values()) watcher.close()
  }
}
