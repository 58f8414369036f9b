import type { Exit, Screen, TerminalSize } from '@shared/contract'
import { Emitter } from '@shared/emitter'
import { MusterError } from '@shared/errors'
import { KiB } from '@shared/limits'
import type { InputView, Observation } from './mirror-protocol'
import { collectAfter } from './collect'
import { ConPty } from './conpty'
import type { MirrorHandle, Mirrors } from './mirrors'
import type { ProgramTerminal, PtySpec } from './program-terminal'
import { Pty } from './pty'
import { SharedTimer } from './shared-timer'
import { Viewer } from './viewer'
import type { ViewerSink } from './viewer'

/**
 * The PTY is paused while the mirror has this much left to parse, which bounds how late a status or a Ctrl-C
 * shows. Viewers never pause it.
 */
const PAUSE_ABOVE_BYTES = 512 * KiB
const RESUME_BELOW_BYTES = 128 * KiB
/** While all mirrors together have this much left, each terminal gives them one piece at a time. */
const CROWDED_ABOVE_BYTES = 4 * PAUSE_ABOVE_BYTES
let allUnparsedBytes = 0
/** For a while after a key, a hidden flood rests between its pieces, and so leaves a core to the echo. */
const TYPING_MS = 1000
const FLOOD_FROM_BYTES = 8 * KiB
const restTimer = new SharedTimer(100)
let typedAt = -Infinity
/** The kernel hands a flood over in 4 KiB pieces, which are gathered. A small write, such as an echo, goes at once. */
const GATHER_FROM_BYTES = KiB
const GATHER_UP_TO_BYTES = 64 * KiB
const GATHER_MS = 2

/**
 * Batches the redraws of hidden terminals on their way to the mirrors. Anything that could be a status, a
 * title or a query is sent at once.
 */
const redrawTimer = new SharedTimer(1000)
// oxlint-disable-next-line no-control-regex -- It is about control characters.
const MORE_THAN_DRAWING = /\x07|\x1b(?!\[(?:[\d;:]*[@A-HJ-MPSTXdfmr]|\?(?:25|2026)[hl])|[78M])/

const onlyDraws = ({ buffer, byteOffset, length }: Uint8Array): boolean =>
  !MORE_THAN_DRAWING.test(Buffer.from(buffer, byteOffset, length).toString('latin1'))

const CLEAR = Buffer.from('\x18\x1bc\x1b[3J')
const STOP_REPORTING = Buffer.from('\x1b[?1000l\x1b[?1006l\x1b[?1004l\x1b[?25h')

/** Leaves the alternate screen without moving the cursor, resets the modes, and starts a fresh line. */
const AFTER_EARLIER = Buffer.from('\x18\x1b[?47l\x1b7\x1b[r\x1b8\x1b[!p\x1b[?2031l\x1b[0 q\r\n\x1b[J')

/** One program's terminal: its PTY, its mirror and its viewers. It outlives the program. */
export class Terminal {
  readonly observed = new Emitter<Observation>()
  /** Bytes went to or came from the program. */
  readonly active = new Emitter()
  readonly exited = new Emitter<Exit>()
  /** Its screen as it was last put on disk. */
  lastSaved: (() => Uint8Array | undefined) | undefined
  private readonly mirror: MirrorHandle
  private readonly viewers = new Set<Viewer>()
  private pty: ProgramTerminal | undefined
  private exit: Exit | undefined
  private gathered: Uint8Array[] = []
  private gatheredBytes = 0
  private gathering: NodeJS.Timeout | undefined
  /** What the mirror has been given and has not parsed yet. */
  private readonly unparsed: Uint8Array[] = []
  private unparsedBytes = 0
  private isReporting = false
  private isLeftOver = false
  private isDisposed = false
  private isResting = false

  constructor(
    mirrors: Mirrors,
    public size: TerminalSize,
    scrollback: number,
  ) {
    this.mirror = mirrors.create(size, scrollback, {
      observed: (observation) => {
        if (observation.type === 'reporting') this.isReporting = observation.isOn
        this.observed.emit(observation)
      },
      reply: (text) => {
        try {
          this.pty?.write(Buffer.from(text))
        } catch {
          // A program that reads no input is not waiting for an answer.
        }
      },
      parsed: (bytes) => this.countParsed(bytes),
      lost: () => this.rebuild(),
    })
  }

  /** Starts the program and returns its pid. */
  start(spec: Pick<PtySpec, 'command' | 'cwd' | 'env'>): ProgramTerminal['pid'] {
    this.pty = new (process.platform === 'win32' ? ConPty : Pty)({
      ...spec,
      ...this.size,
      onData: (data) => {
        if (this.isLeftOver) this.gather(CLEAR)
        this.isLeftOver = false
        this.gather(data)
      },
      onUnpaced: this.flush,
      onExit: (exit) => this.end(exit),
    })
    this.pty.setHidden?.(this.viewers.size === 0)
    return this.pty.pid
  }

  /** Shows bytes that did not come from the program, such as a saved screen. */
  show(data: Uint8Array): void {
    this.gather(data)
    this.flush()
  }

  /** Starts with what an earlier program left on its screen. */
  showEarlier({ snapshot }: Screen): void {
    this.show(Buffer.concat([snapshot, STOP_REPORTING, AFTER_EARLIER]))
  }

  /** What it shows stays until its next program writes something. */
  clearAtNextOutput(): void {
    this.isLeftOver = true
  }

  end(exit: Exit): void {
    this.reclaimInput()
    this.flush()
    this.exit = exit
    this.pty = undefined
    for (const viewer of this.viewers) viewer.finish(exit)
    this.exited.emit(exit)
  }

  write(data: Uint8Array): void {
    if (!this.pty) throw new MusterError('conflict', 'That session is not running, so it takes no input.')
    if (this.isViewed) typedAt = performance.now()
    this.pty.write(data)
    this.active.emit()
  }

  /** Resolves once the system has taken all input so far, or the program has ended. */
  async inputTaken(): Promise<void> {
    await this.pty?.drained()
  }

  inspect(): Promise<InputView> {
    this.catchUp()
    return this.mirror.inspect()
  }

  hangUp(): void {
    this.pty?.hangUp?.()
  }

  /** Turns off the mouse and focus reports that a dead program left on, which a shell would read as typing. */
  reclaimInput(): void {
    if (this.isReporting) this.stopReporting()
  }

  stopReporting(): void {
    this.isReporting = false
    this.show(STOP_REPORTING)
  }

  watch(patterns: RegExp[]): void {
    this.mirror.watch(patterns)
  }

  read(scrollback: number): Promise<string> {
    this.catchUp()
    return this.mirror.read(scrollback)
  }

  snapshot(scrollback: number): Promise<Screen> {
    this.catchUp()
    return this.mirror.snapshot(scrollback)
  }

  /** Adds a viewer, which starts when its `sync` is called. */
  attach(sink: ViewerSink, size: Viewer['size'], onClose: () => void): Viewer {
    const viewer = new Viewer(
      sink,
      (scrollback) => this.mirror.snapshot(scrollback),
      () => {
        this.viewers.delete(viewer)
        this.pty?.setHidden?.(this.viewers.size === 0)
        onClose()
        this.fitViewers()
      },
    )
    viewer.size = size
    this.catchUp()
    this.pty?.setHidden?.(false)
    this.viewers.add(viewer)
    this.fitViewers()
    if (this.exit) viewer.finish(this.exit)
    return viewer
  }

  /** The largest viewer decides the size, and one that yields comes last. `fallback` applies when none has one. */
  fitViewers(fallback = this.size): void {
    const area = ({ cols, rows }: TerminalSize): number => cols * rows
    const sizes = [...this.viewers].flatMap(({ size }) => size ?? [])
    sizes.sort((a, b) => Number(a.yields ?? false) - Number(b.yields ?? false) || area(b) - area(a))
    const { cols, rows } = sizes[0] ?? fallback
    // A program that has exited cannot redraw, so its last screen keeps its size.
    if (this.exit || (cols === this.size.cols && rows === this.size.rows)) return
    this.catchUp()
    this.size = { cols, rows }
    this.pty?.resize(this.size)
    this.mirror.resize(this.size)
    for (const viewer of this.viewers) viewer.resized()
  }

  get isViewed(): boolean {
    return this.viewers.size > 0
  }

  dispose(): void {
    for (const viewer of this.viewers) viewer.abandon(this.exit ?? { code: null, signal: null })
    this.isDisposed = true
    this.mirror.dispose()
    allUnparsedBytes -= this.unparsedBytes
    this.unparsedBytes = 0
  }

  private gather(data: Uint8Array): void {
    this.gathered.push(data)
    this.gatheredBytes += data.length
    if (this.gatheredBytes >= GATHER_UP_TO_BYTES) this.flush()
    else if (this.pty?.isPaced && onlyDraws(data)) redrawTimer.schedule(this.flush)
    else if (this.pty?.isPaced || this.gatheredBytes < GATHER_FROM_BYTES) this.flush()
    else this.gathering ??= setTimeout(this.flush, GATHER_MS)
  }

  private catchUp(): void {
    this.pty?.catchUp?.()
    this.flush()
  }

  private readonly flush = (): void => {
    clearTimeout(this.gathering)
    this.gathering = undefined
    if (this.gatheredBytes === 0) return
    // Its own memory: posting a slice of Node's buffer pool would copy the whole pool.
    const data = new Uint8Array(this.gatheredBytes)
    this.gathered.reduce((offset, part) => (data.set(part, offset), offset + part.length), 0)
    this.gathered = []
    this.gatheredBytes = 0

    for (const viewer of this.viewers) viewer.output(data)
    this.parse(data)
    const most = allUnparsedBytes > CROWDED_ABOVE_BYTES ? GATHER_FROM_BYTES : PAUSE_ABOVE_BYTES
    if (data.length >= FLOOD_FROM_BYTES && !this.isViewed && performance.now() - typedAt < TYPING_MS) {
      this.isResting = true
      restTimer.schedule(this.endRest)
    }
    if (this.unparsedBytes > most || this.isResting) this.pty?.setPaused(true)
    this.active.emit()
  }

  private readonly endRest = (): void => {
    this.isResting = false
    this.countParsed(0)
  }

  private parse(data: Uint8Array): void {
    if (this.isDisposed) return
    this.mirror.write(data)
    this.unparsed.push(data)
    this.unparsedBytes += data.length
    allUnparsedBytes += data.length
  }

  /** After the mirror's worker has died: the last saved screen, what was never parsed, and a redraw by the program. */
  private rebuild(): void {
    const missed = this.unparsed.splice(0)
    allUnparsedBytes -= this.unparsedBytes
    this.unparsedBytes = 0
    for (const data of [this.lastSaved?.() ?? [], missed].flat()) this.parse(data)
    this.countParsed(0)
    for (const viewer of this.viewers) viewer.resized()
    for (const rows of [this.size.rows + 1, this.size.rows]) this.pty?.resize({ ...this.size, rows })
  }

  private countParsed(bytes: number): void {
    this.unparsedBytes -= bytes
    allUnparsedBytes -= bytes
    collectAfter(bytes)
    for (let left = bytes; left > 0;) left -= this.unparsed.shift()?.length ?? left
    if (this.unparsedBytes < RESUME_BELOW_BYTES && !this.isResting) this.pty?.setPaused(false)
  }
}
