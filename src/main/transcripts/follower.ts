import { hash } from 'node:crypto'
import { watch } from 'node:fs'
import type { FSWatcher } from 'node:fs'
import { basename, dirname } from 'node:path'
import type { TranscriptChange } from '@shared/transcripts'
import { Window } from './messages'
import { Reading } from './reading'
import { formatOf } from './stored'
import type { Stored } from './stored'

/** A database tells its readers of a write a moment after the write itself, with no further event. */
const READ_DELAYS_MS = { lines: [15], database: [50, 250, 1000] }

/** Follows one conversation by file events. It holds no more than its last page. */
export class Follower {
  private reading: Reading
  private window = new Window()
  /** A hash of each message, to find what changed in formats that emit the whole conversation each time. */
  private digests: string[] = []
  private sent: { count: number; skipped: number; digests: string[] } | undefined
  private hasRestarted = false
  private watcher: FSWatcher | undefined
  private soonest: NodeJS.Timeout | undefined
  private later: NodeJS.Timeout[] = []
  private work: Promise<void> = Promise.resolve()
  private isClosed = false

  /** `findAgain` is for a file that has moved, as Codex's do when they are compressed or archived. */
  constructor(
    stored: Stored,
    private readonly findAgain: () => Promise<Stored>,
    private readonly send: (change: TranscriptChange) => void,
  ) {
    this.reading = this.open(stored)
    this.readSoon([0])
  }

  /** For a client that has missed something. */
  resend(): void {
    this.sent = undefined
    this.readSoon([0])
  }

  close(): void {
    this.isClosed = true
    this.watcher?.close()
    for (const timer of [this.soonest, ...this.later]) clearTimeout(timer)
  }

  private open(stored: Stored): Reading {
    const { kind, rewrites } = formatOf(stored.home.provider)
    const name = basename(stored.path)
    this.watcher?.close()
    // Its folder, because a watch on the file would end when the file is replaced.
    this.watcher = watch(dirname(stored.path), (_, changed) => {
      // Merely reading a SQLite database touches its `-shm` file, so that is not a change.
      if (!changed || (changed.startsWith(name) && !changed.endsWith('-shm')))
        this.readSoon(READ_DELAYS_MS[kind])
    }).on('error', () => undefined)
    return new Reading(stored, {
      restart: () => this.restart(),
      message: (message) => {
        this.window.add(message)
        if (rewrites) this.digests.push(hash('sha1', JSON.stringify(message), 'base64'))
      },
    })
  }

  private restart(): void {
    this.window = new Window()
    this.digests = []
    this.hasRestarted = true
  }

  private readSoon([first, ...later]: number[]): void {
    const read = (): void => void (this.work = this.work.then(() => this.read()))
    this.soonest ??= setTimeout(() => {
      this.soonest = undefined
      read()
    }, first)
    this.later.forEach(clearTimeout)
    this.later = later.map((ms) => setTimeout(read, ms))
  }

  private async read(): Promise<void> {
    const advance = (): Promise<void> => this.reading.advance(() => this.isClosed)
    try {
      await advance().catch(async () => {
        const stored = await this.findAgain()
        if (stored.path === this.reading.stored.path || this.isClosed) return
        this.reading = this.open(stored)
        this.restart()
        await advance()
      })
    } catch {
      // The file is missing for now. Keep what was read; the watcher fires again if it returns.
    }
    if (!this.isClosed) this.report()
  }

  private report(): void {
    const { sent, window, digests } = this
    const { skipped } = this.reading.bookmark
    const isUnchanged =
      !this.hasRestarted ||
      (sent?.digests.length === sent?.count &&
        sent?.digests.every((digest, index) => digest === digests[index]))
    this.hasRestarted = false
    this.sent = { count: window.count, skipped, digests }
    if (!sent || !isUnchanged || sent.count < window.from)
      this.send({ type: 'snapshot', skipped, ...window.page() })
    else if (window.count > sent.count || skipped !== sent.skipped)
      this.send({ type: 'appended', skipped, ...window.page(sent.count) })
  }
}
