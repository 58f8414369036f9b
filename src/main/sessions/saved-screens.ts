import { promisify } from 'node:util'
import { deflateRaw, deflateRawSync, inflateRawSync } from 'node:zlib'
import { z } from 'zod'
import { messageOf } from '@shared/errors'
import { KiB } from '@shared/limits'
import type { Records } from '../store/records'
import { SharedTimer } from '../terminals/shared-timer'
import type { Mirrors } from '../terminals/mirrors'
import { Terminal } from '../terminals/terminal'

/** About the most output that a crash can cost. */
const SAVE_AFTER_MS = 3000
/** A screen this small is packed sooner than another thread would wake. */
const SMALL_BYTES = 16 * KiB
const HIDE_CURSOR = Buffer.from('\x1b[?25l')

/** `packed` is the snapshot, deflated, as base64. */
export const savedScreenSchema = z.object({ cols: z.number(), rows: z.number(), packed: z.string() })
type SavedScreen = z.infer<typeof savedScreenSchema>

interface Kept {
  terminal: Terminal
  isDue?: boolean
  finalSave?: Promise<void>
}

function unpacked(saved: SavedScreen | undefined): Uint8Array | undefined {
  try {
    return saved && inflateRawSync(Buffer.from(saved.packed, 'base64'))
  } catch {
    // A damaged screen is not worth a session.
    return undefined
  }
}

/** Keeps each session's screen and scrollback on disk: soon after it changes, and at its exit. */
export class SavedScreens {
  private readonly kept = new Map<string, Kept>()
  private readonly saveTimer = new SharedTimer(SAVE_AFTER_MS)
  /** Live terminals are saved one at a time, so that many busy ones cannot crowd the mirror worker. */
  private queue: Promise<void> = Promise.resolve()

  constructor(
    private readonly saved: Records<SavedScreen>,
    private readonly log: (line: string) => void,
  ) {}

  keep(id: string, terminal: Terminal): void {
    const entry: Kept = { terminal }
    this.kept.set(id, entry)
    terminal.lastSaved = () => unpacked(this.saved.get(id))
    terminal.active.on(() => {
      if (entry.isDue) return
      entry.isDue = true
      this.saveTimer.schedule(() => {
        this.queue = this.queue.then(() => {
          entry.isDue = false
          return this.save(id, entry, false)
        })
      })
    })
    terminal.exited.on(() => {
      entry.finalSave = this.save(id, entry, true)
    })
  }

  /** Resolves once the last screen of a session that has exited is on disk. */
  async settled(id: string): Promise<void> {
    await this.kept.get(id)?.finalSave
  }

  release(id: string): void {
    this.kept.delete(id)
  }

  async saveNow(id: string): Promise<void> {
    const entry = this.kept.get(id)
    if (entry) await this.save(id, entry, false)
  }

  /** The terminal of a session from an earlier run: its last screen, and no program. */
  revive(id: string, mirrors: Mirrors, scrollback: number): Terminal {
    const saved = this.saved.get(id)
    const terminal = new Terminal(mirrors, { cols: saved?.cols ?? 80, rows: saved?.rows ?? 24 }, scrollback)
    terminal.lastSaved = () => unpacked(this.saved.get(id))
    terminal.show(unpacked(saved) ?? Buffer.alloc(0))
    // It may have been saved while its program still had the mouse.
    terminal.stopReporting()
    terminal.show(HIDE_CURSOR)
    return terminal
  }

  private async save(id: string, entry: Kept, isFinal: boolean): Promise<void> {
    const isWanted = (): boolean => this.kept.get(id) === entry && (isFinal || !entry.finalSave)
    try {
      if (!isWanted()) return
      const { cols, rows, snapshot } = await entry.terminal.snapshot(Infinity)
      const pack = snapshot.length < SMALL_BYTES ? deflateRawSync : promisify(deflateRaw)
      const packed = (await pack(snapshot)).toString('base64')
      if (isWanted()) this.saved.set(id, { cols, rows, packed })
    } catch (error) {
      if (isWanted()) this.log(`Could not save a screen: ${messageOf(error)}`)
    }
  }
}
