import { Unicode11Addon } from '@xterm/addon-unicode11'
import { Terminal } from '@xterm/headless'
import type { Screen, TerminalSize, TerminalTheme } from '@shared/contract'
import { KiB, MiB } from '@shared/limits'
import { ColdLines, pack, unpack } from './cold-lines'
import { Colours, colourSchemeReport } from './colours'
import type { InputView, Observation } from './mirror-protocol'
import { Skim } from './skim'
import { plainText, serialize, serializeOldest, undimmedText } from './snapshot'
import { sgr } from './snapshot-cells'
import { nextTail } from './unfinished-tail'
import { coreOf, isInsideSequence, parseNow } from './xterm-internals'

const PROGRAM_STATUS = 7501
/** Only a flood comes in pieces of this size. */
const SKIM_FROM_BYTES = 8 * KiB
const OVERFULL = 1.5
const LONGEST_SIGNAL = 8192
/** As base64 or escaped JSON this still fits in one message. Older lines are left out to stay under it. */
const LARGEST_ANSWER_BYTES = 7 * MiB

export interface MirrorOptions extends TerminalSize {
  scrollback: number
  theme: () => TerminalTheme
  reply: (text: string) => void
  observe: (observation: Observation) => void
}

/** A headless copy of one terminal. Viewers get their snapshots from it, and it alone answers the program's queries. */
export class Mirror {
  private live: Terminal | undefined
  private parked: { screen: string; wantsSchemeUpdates: boolean } | undefined
  private readonly cold = new ColdLines()
  private skim: Skim | undefined
  private size: TerminalSize
  private tail: Buffer = Buffer.alloc(0)
  private isReporting = false
  private title: string | undefined
  private readonly colours: Colours

  constructor(private readonly options: MirrorOptions) {
    this.size = { cols: options.cols, rows: options.rows }
    this.colours = new Colours(options.theme, options.reply)
  }

  get isAwake(): boolean {
    return this.live !== undefined
  }

  /**
   * The uncompressed scrollback lines that `park` would free. During a flood that is none, since they would
   * refill at once.
   */
  get looseLines(): number {
    return this.skim?.hasDropped ? 0 : (this.live?.buffer.normal.baseY ?? 0)
  }

  write(data: Uint8Array): void {
    if (data.length >= SKIM_FROM_BYTES) this.skim ??= this.startSkim()
    if (!this.skim?.take(data)) this.parse(this.current(), data)
  }

  resize({ cols, rows }: TerminalSize): void {
    this.whole().resize(cols, rows)
    this.size = { cols, rows }
  }

  snapshot(scrollback: number): Screen {
    const recent = this.parked
      ? unpack(this.parked.screen)
      : Buffer.from(serialize(this.current(scrollback), scrollback))
    let screen = scrollback > 0 ? Buffer.concat([this.cold.read(), recent]) : recent
    if (screen.length > LARGEST_ANSWER_BYTES) screen = Buffer.from(this.render(scrollback, serialize))
    return {
      ...this.size,
      snapshot: Buffer.concat([Buffer.from(this.colours.serialize()), screen, this.tail]),
    }
  }

  text(scrollback: number): string {
    return this.render(scrollback, plainText)
  }

  inspect(): InputView {
    const terminal = this.current(0)
    return {
      text: undimmedText(terminal),
      takesPastes: terminal.modes.bracketedPasteMode,
      isFullScreen: terminal.buffer.active.type === 'alternate',
    }
  }

  themeChanged(): void {
    const wantsUpdates = this.live ? wantsSchemeUpdates(this.live) : this.parked?.wantsSchemeUpdates
    if (wantsUpdates) this.options.reply(colourSchemeReport(this.options.theme()))
  }

  /** Replaces the live terminal with a compressed snapshot. Later output unpacks the screen, but not the old scrollback. */
  park(): void {
    if (this.skim) this.current()
    if (!this.live || this.tail.length > 0) return
    // Trimming compressed lines means parsing them all again, so it waits until they are well over the limit.
    const isOverfull = this.cold.count + this.looseLines > OVERFULL * this.options.scrollback
    const live = isOverfull ? this.whole() : this.live
    const { text, count } = serializeOldest(live)
    this.cold.add(text, count)
    this.parked = {
      screen: pack(serialize(live, live.buffer.normal.baseY - count)),
      wantsSchemeUpdates: wantsSchemeUpdates(live),
    }
    this.dispose()
  }

  dispose(): void {
    this.live?.dispose()
    this.live = this.skim = undefined
  }

  private render(scrollback: number, write: (terminal: Terminal, lines: number) => string): string {
    const terminal = scrollback > 0 ? this.whole() : this.current(0)
    for (let lines = Math.min(scrollback, this.options.scrollback); ; lines = Math.floor(lines / 2)) {
      const text = write(terminal, lines)
      if (lines === 0 || Buffer.byteLength(text) <= LARGEST_ANSWER_BYTES) return text
    }
  }

  private startSkim(): Skim | undefined {
    const terminal = this.wake()
    const { buffers, _inputHandler: input } = coreOf(terminal)
    const { scrollTop, scrollBottom } = buffers[terminal.buffer.active.type === 'normal' ? 'normal' : 'alt']
    if (this.tail.length > 0 || scrollTop > 0 || scrollBottom < terminal.rows - 1) return undefined
    return new Skim(sgr(input._curAttrData), this.options.scrollback + 2 * terminal.rows)
  }

  /** The terminal with its cold lines too. */
  private whole(): Terminal {
    const recent = this.current()
    if (this.cold.count === 0) return recent
    const painting = Buffer.concat([this.cold.read(), Buffer.from(serialize(recent, Infinity)), this.tail])
    this.cold.clear()
    this.dispose()
    return this.open(painting)
  }

  /** The terminal with all output since the cold lines. With no `scrollback`, only its screen need be right. */
  private current(scrollback = Infinity): Terminal {
    const [terminal, skim] = [this.wake(), this.skim]
    if (skim?.hasDropped && scrollback === 0) parseNow(terminal, skim.glimpse(terminal.rows))
    else if (skim) {
      this.skim = undefined
      this.parse(terminal, skim.remainder())
    }
    return terminal
  }

  private parse(terminal: Terminal, data: Uint8Array): void {
    parseNow(terminal, data)
    if (terminal.buffer.normal.baseY >= this.options.scrollback) this.cold.clear()
    this.tail = nextTail(this.tail, data, isInsideSequence(terminal))
    const isOn = terminal.modes.mouseTrackingMode !== 'none' || terminal.modes.sendFocusMode
    if (isOn !== this.isReporting) this.options.observe({ type: 'reporting', isOn })
    this.isReporting = isOn
  }

  private wake(): Terminal {
    return this.live ?? this.open(this.parked && unpack(this.parked.screen))
  }

  private open(painting: Uint8Array | undefined): Terminal {
    const { scrollback, reply, observe } = this.options
    const terminal = new Terminal({ ...this.size, scrollback, allowProposedApi: true, logLevel: 'off' })
    terminal.loadAddon(new Unicode11Addon())
    terminal.unicode.activeVersion = '11'
    if (painting) parseNow(terminal, painting)
    this.parked = undefined

    terminal.onData(reply)
    terminal.onTitleChange((title) => {
      if (title !== this.title) observe({ type: 'title', title: title.slice(0, LONGEST_SIGNAL) })
      this.title = title
    })
    this.colours.attach(terminal)
    this.cold.attach(terminal)
    terminal.parser.registerOscHandler(PROGRAM_STATUS, (payload) => {
      // Answered from the parser, so that it precedes the answer to a DA1 that follows it.
      if (payload.startsWith('?')) reply(`\x1b]${PROGRAM_STATUS};?\x1b\\`)
      else observe({ type: 'status', payload: payload.slice(0, LONGEST_SIGNAL) })
      return true
    })
    return (this.live = terminal)
  }
}

const wantsSchemeUpdates = (terminal: Terminal): boolean =>
  coreOf(terminal).coreService.decPrivateModes.colorSchemeUpdates
