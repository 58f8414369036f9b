import type { Exit, Screen, TerminalSize } from '@shared/contract'
import { KiB } from '@shared/limits'

/** Output that a viewer may leave unacknowledged before it counts as behind. */
export const WINDOW_BYTES = 512 * KiB
/** While behind, a viewer gets a fresh screen this often. */
export const FRAME_MS = 100
/** It also gets one when the output has paused for this long, so that a prompt or an echo does not wait. */
const LULL_MS = 8
/** Less output than this in one frame means that the flood is over. */
const FLOOD_BYTES_PER_FRAME = 32 * KiB

/** Where a viewer's notifications go. */
export interface ViewerSink {
  opened(screen: Screen): void
  data(data: Uint8Array): void
  resync(screen: Screen): void
  exited(exit: Exit): void
  /** Whether the transport still holds much that the client has not taken. */
  isCongested(): boolean
}

/** The screen as of this call: output that arrives later is not in it. */
type TakeSnapshot = (scrollback: number) => Promise<Screen>

/** One client's view of a terminal: a snapshot, then the stream, and fresh screens when it falls behind. */
export class Viewer {
  /** The size that this viewer has room for. Viewers without one never affect the terminal. */
  size: (TerminalSize & { yields?: boolean }) | undefined
  private mode: 'syncing' | 'streaming' | 'behind' | 'closed' = 'behind'
  private hasOpened = false
  private held: Uint8Array[] = []
  /**
   * Counts output: while streaming, what is unacknowledged; while syncing, what is held; while behind, what
   * this frame has missed.
   */
  private bytes = 0
  private generation = 0
  private exit: Exit | undefined
  private frame: NodeJS.Timeout | undefined
  private lull: NodeJS.Timeout | undefined

  constructor(
    private readonly sink: ViewerSink,
    private readonly takeSnapshot: TakeSnapshot,
    private readonly onClose: () => void,
  ) {}

  /** Replaces the viewer's screen with a full snapshot and streams from there. */
  async sync(): Promise<void> {
    if (this.mode === 'closed') return
    const generation = this.enter('syncing')
    const screen = await this.takeSnapshot(Infinity).catch(() => undefined)
    if (generation !== this.generation) return
    if (!screen) return this.fallBehind()

    this.show(screen)
    if (this.bytes > WINDOW_BYTES) return this.fallBehind()
    this.mode = 'streaming'
    for (const data of this.held.splice(0)) this.sink.data(data)
    if (this.exit) this.finish(this.exit)
  }

  /** Shows the screen alone, which is quick, and its scrollback a frame later. */
  async glance(): Promise<void> {
    if (this.mode === 'closed') return
    this.fallBehind()
    await this.showScreen()
  }

  output(data: Uint8Array): void {
    this.bytes += data.length
    if (this.mode === 'behind' && this.hasOpened) this.showAtLull()
    if (this.mode === 'syncing' && this.bytes <= WINDOW_BYTES) this.held.push(data)
    if (this.mode !== 'streaming') return
    if (this.bytes > WINDOW_BYTES || this.sink.isCongested()) this.fallBehind()
    else this.sink.data(data)
  }

  acknowledge(bytes: number): void {
    if (this.mode === 'streaming') this.bytes = Math.max(0, this.bytes - bytes)
  }

  /** A size is part of a screen, so a resize reaches the viewer as one, at its place in the output. */
  resized(): void {
    if (this.mode === 'behind') return
    if (this.sink.isCongested()) this.fallBehind()
    else void this.sync()
  }

  finish(exit: Exit): void {
    this.exit = exit
    if (this.mode === 'streaming') this.abandon(exit)
  }

  /** Reports the exit now, without waiting for the last screen. */
  abandon(exit: Exit): void {
    this.close()
    this.sink.exited(exit)
  }

  close(): void {
    if (this.mode === 'closed') return
    this.enter('closed')
    clearTimeout(this.lull)
    this.onClose()
  }

  private enter(mode: Viewer['mode']): number {
    clearTimeout(this.frame)
    this.mode = mode
    this.held = []
    this.bytes = 0
    return ++this.generation
  }

  private show(screen: Screen): void {
    if (this.hasOpened) this.sink.resync(screen)
    else this.sink.opened(screen)
    this.hasOpened = true
  }

  private fallBehind(): void {
    this.enter('behind')
    this.frame = setTimeout(() => void this.nextFrame(), FRAME_MS)
  }

  private showAtLull(): void {
    this.lull ??= setTimeout(() => {
      this.lull = undefined
      if (this.mode === 'behind' && !this.sink.isCongested()) void this.showScreen()
    }, LULL_MS)
    this.lull.refresh()
  }

  private async showScreen(): Promise<void> {
    const { generation } = this
    const screen = await this.takeSnapshot(0).catch(() => undefined)
    if (screen && generation === this.generation) this.show(screen)
  }

  private async nextFrame(): Promise<void> {
    if (this.sink.isCongested()) return this.fallBehind()
    if (this.exit || this.bytes < FLOOD_BYTES_PER_FRAME) return this.sync()
    const { generation } = this
    await this.showScreen()
    if (generation === this.generation) this.fallBehind()
  }
}
