import { promisify } from 'node:util'
import { deflateRaw, inflateRawSync } from 'node:zlib'
import type { Exit, TerminalSize } from '@shared/contract'
import { messageOf } from '@shared/errors'
import type { Shelf } from '../store/shelf'
import type { Mirrors } from '../terminals/mirrors'
import { Terminal } from '../terminals/terminal'

/** The most output that a crash can cost. */
const SAVE_AFTER_MS = 3000
const HIDE_CURSOR = Buffer.from('\x1b[?25l')

interface SavedScreen extends TerminalSize {
  /** The snapshot, deflated, as base64. */
  packed: string
}

interface Kept {
  terminal: Terminal
  timer?: NodeJS.Timeout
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
  /** Live terminals are saved one at a time, so that many busy ones cannot crowd the mirror worker. */
  private queue: Promise<void> = Promise.resolve()

  constructor(
    private readonly shelf: Shelf<SavedScreen>,
    private readonly log: (line: string) => void,
  ) {}

  keep(id: string, terminal: Terminal): void {
    this.release(id)
    const entry: Kept = { terminal }
    this.kept.set(id, entry)
    terminal.lastSaved = () => unpacked(this.shelf.get(id))
    terminal.active.on(() => {
      entry.timer ??= setTimeout(() => {
        this.queue = this.queue.then(() => {
          entry.timer = undefined
          return this.save(id, entry, false)
        })
      }, SAVE_AFTER_MS).unref()
    })
    terminal.exited.on(() => {
      clearTimeout(entry.timer)
      entry.finalSave = this.save(id, entry, true)
    })
  }

  /** Resolves once the last screen of a session that has exited is on disk. */
  async settled(id: string): Promise<void> {
    await this.kept.get(id)?.finalSave
  }

  release(id: string): void {
    clearTimeout(this.kept.get(id)?.timer)
    this.kept.delete(id)
  }

  delete(id: string): void {
    this.shelf.delete(id)
  }

  /** The terminal of a session from an earlier run: its last screen, and no program. */
  revive(
    id: string,
    mirrors: Mirrors,
    scrollback: number,
    exit: Exit = { code: null, signal: null },
  ): Terminal {
    const saved = this.shelf.get(id)
    const terminal = new Terminal(mirrors, { cols: saved?.cols ?? 80, rows: saved?.rows ?? 24 }, scrollback)
    terminal.lastSaved = () => unpacked(this.shelf.get(id))
    terminal.show(unpacked(saved) ?? Buffer.alloc(0))
    // It may have been saved while its program still had the mouse.
    terminal.stopReporting()
    terminal.show(HIDE_CURSOR)
    terminal.end(exit)
    return terminal
  }

  private async save(id: string, entry: Kept, isFinal: boolean): Promise<void> {
    const isWanted = (): boolean => this.kept.get(id) === entry && (isFinal || !entry.finalSave)
    try {
      if (!isWanted()) return
      const { cols, rows, snapshot } = await entry.terminal.snapshot(Infinity)
      const packed = (await promisify(deflateRaw)(snapshot)).toString('base64')
      if (isWanted()) this.shelf.set(id, { cols, rows, packed })
    } catch (error) {
      if (isWanted()) this.log(`Could not save a screen: ${messageOf(error)}`)
    }
  }
}
