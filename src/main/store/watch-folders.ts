// Linux watches one folder at a time. Each is watched before it is read, so nothing that is made inside it can slip
// between the two. The library used on other systems does not read new folders, and stays deaf to `mkdir -p`.
import { readdirSync, watch } from 'node:fs'
import type { FSWatcher } from 'node:fs'
import { lstat } from 'node:fs/promises'
import { setImmediate as breathe } from 'node:timers/promises'
import { codeOf } from '@shared/errors'

const GATHER_MS = 50
/** The longest that a large tree keeps other work waiting. */
const SLICE_MS = 4
/** The kernel's queue, which all watches share, holds 16,384 events. Node does not say when it has overflowed. */
const FLOOD_EVENTS = 8000
const FLOOD_ENDS_MS = 500
/** It has gone, or git could not read it either. */
const HARMLESS = new Set<unknown>(['ENOENT', 'ENOTDIR', 'EACCES'])

const everyWatch = new Set<FolderWatch>()
const flood = { events: 0, timer: undefined as NodeJS.Timeout | undefined }

function countEvent(): void {
  flood.events++
  flood.timer ??= setTimeout(() => {
    // Once the events that are waiting have been counted too.
    setImmediate(() => {
      if (flood.events >= FLOOD_EVENTS) for (const one of everyWatch) one.startAfresh()
      Object.assign(flood, { events: 0, timer: undefined })
    })
  }, FLOOD_ENDS_MS).unref()
}

interface Folder {
  watcher: FSWatcher
  children: Map<string, Folder>
}

interface Place {
  siblings: Map<string, Folder>
  path: string
}

function unlessHarmless(error: unknown): undefined {
  if (!HARMLESS.has(codeOf(error))) throw error
}

/** Names need not be UTF-8, so paths are kept with one character for each byte. */
const bytesOf = (path: string): Buffer => Buffer.from(path, 'latin1')
const keyOf = (path: string): string => Buffer.from(path).toString('latin1')

function closeAll({ watcher, children }: Folder): void {
  watcher.close()
  children.forEach(closeAll)
}

export class FolderWatch {
  private readonly top = new Map<string, Folder>()
  private readonly skipped: Set<string>
  private changed: Set<string> | undefined = new Set()
  private timer: NodeJS.Timeout | undefined
  private adding: Promise<void> = Promise.resolve()

  /** `onChange` gets no paths when events may have been lost. */
  constructor(
    private readonly root: string,
    private readonly onChange: (paths?: string[]) => void,
    skipped: string[],
  ) {
    this.skipped = new Set(skipped.map(keyOf))
  }

  async start(): Promise<void> {
    everyWatch.add(this)
    await (this.adding = this.add(this.top, keyOf(this.root)))
    if (this.top.size === 0) throw new Error(`${this.root} cannot be watched.`)
  }

  startAfresh(): void {
    this.later(() => this.add(this.top, keyOf(this.root)), undefined)
  }

  close(): void {
    everyWatch.delete(this)
    clearTimeout(this.timer)
    this.top.forEach(closeAll)
  }

  /** A change is reported once what it brought is being watched. */
  private later(work: () => Promise<void>, path: string | undefined): void {
    const done = this.adding.then(work).then(
      () => this.report(path),
      () => this.report(undefined),
    )
    this.adding = done
  }

  private report(path: string | undefined): void {
    if (!everyWatch.has(this)) return
    if (path === undefined) this.changed = undefined
    else this.changed?.add(path)
    this.timer ??= setTimeout(() => {
      const { changed } = this
      ;[this.changed, this.timer] = [new Set(), undefined]
      this.onChange(changed && Array.from(changed, (one) => bytesOf(one).toString()))
    }, GATHER_MS)
  }

  /** Watches whatever folder is at `path` now, in place of the one that was. */
  private async add(siblings: Map<string, Folder>, path: string): Promise<void> {
    const old = siblings.get(path)
    if (old) closeAll(old)
    siblings.delete(path)
    if (siblings !== this.top && !(await lstat(bytesOf(path)).catch(unlessHarmless))?.isDirectory()) return
    const due: Place[] = [{ siblings, path }]
    while (due.length > 0 && everyWatch.has(this)) {
      const until = performance.now() + SLICE_MS
      for (let next; performance.now() < until && (next = due.pop());) this.addOne(next, due)
      if (due.length > 0) await breathe()
    }
  }

  /** It reads at once, since a thread for each small folder costs more than the reading. */
  private addOne({ siblings, path }: Place, due: Place[]): void {
    try {
      const children = new Map<string, Folder>()
      const watcher = watch(bytesOf(path), { persistent: false, encoding: 'latin1' }, (kind, name) => {
        const child = `${path}/${name}`
        countEvent()
        // A skipped folder can give way to a file.
        if (kind === 'change' || this.skipped.has(child)) this.report(child)
        else
          this.later(
            async () => (siblings.get(path)?.children === children ? this.add(children, child) : undefined),
            child,
          )
      }).on('error', () => this.startAfresh())
      siblings.set(path, { watcher, children })
      for (const entry of readdirSync(bytesOf(path), { withFileTypes: true, encoding: 'latin1' })) {
        const child = entry.isDirectory() && `${path}/${entry.name}`
        if (child && !this.skipped.has(child)) due.push({ siblings: children, path: child })
      }
    } catch (error) {
      unlessHarmless(error)
    }
  }
}
