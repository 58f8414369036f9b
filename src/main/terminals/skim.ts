// Of a flood of plain lines, only the last stay in the scrollback, so the rest need not be parsed at all.
import { KiB } from '@shared/limits'

/* oxlint-disable no-control-regex -- These patterns are about control characters. */
/** Anything but text, colours and erasing a line could have an effect that outlasts its line. A sequence may be cut short. */
const NOT_PLAIN = /[\0-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f]|\x1b(?!\[[\d;:]*(?:[mK]|$)|$)|\xc2[\x80-\x9f]/
const COLOURS = /\x1b\[[\d;:]*m/g
/* oxlint-enable no-control-regex */
const RESETS = ['\x1b[0m', '\x1b[m', '\x1b[0;', '\x1b[00m']
/** Cancels any unfinished escape sequence that `glimpse` left, and starts a new line. */
const FRESH_LINE = '\x18\r\n'
const LONGEST_LINE = 64 * KiB
const LONGEST_PEN = 4 * KiB
/** Longer lines than this on average are parsed as they come. */
const BYTES_A_LINE = 400

/** Whole lines, as Latin-1, with the sequences that set the colours and style in which they begin. */
interface Run {
  pen: string
  text: string
  lines: number
}

function countLines(text: string): number {
  let count = 0
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++
  return count
}

function penAfter(pen: string, text: string): string {
  let last = -1
  for (const reset of RESETS) if (last < 0) last = text.lastIndexOf(reset)
  return (last < 0 ? pen : '') + (text.slice(Math.max(0, last)).match(COLOURS) ?? []).join('')
}

/** Output that a terminal has not been given yet. The terminal must be between sequences, and scroll as a whole. */
export class Skim {
  /** Some has been dropped, so what the terminal shows now will all be replaced. */
  hasDropped = false
  private readonly runs: Run[] = []
  private lines = 0
  private bytes = 0
  private rest = ''

  /** `kept` lines are enough to push everything out of the screen and its scrollback. */
  constructor(
    private pen: string,
    private readonly kept: number,
  ) {}

  /** Says whether it took the data. If not, the terminal needs `remainder()` and then the data. */
  take(data: Uint8Array): boolean {
    const text = this.rest + Buffer.from(data.buffer, data.byteOffset, data.length).toString('latin1')
    const lastBreak = text.lastIndexOf('\r\n')
    const end = lastBreak < 0 ? 0 : lastBreak + 2
    const isTooMuch = text.length - end > LONGEST_LINE || this.bytes > this.kept * BYTES_A_LINE
    if (isTooMuch || this.pen.length > LONGEST_PEN || NOT_PLAIN.test(text)) return false
    this.rest = text.slice(end)
    if (end === 0) return true

    const run = { pen: this.pen, text: text.slice(0, end), lines: countLines(text) - countLines(this.rest) }
    this.pen = penAfter(run.pen, run.text)
    this.runs.push(run)
    this.lines += run.lines
    this.bytes += end
    for (let first; (first = this.runs[0]) && this.lines - first.lines >= this.kept; this.runs.shift()) {
      this.lines -= first.lines
      this.bytes -= first.text.length
      this.hasDropped = true
    }
    return true
  }

  /** The bytes that leave the terminal as if it had parsed everything that was taken. */
  remainder(): Uint8Array {
    return this.from(0)
  }

  /** The bytes that bring only the screen up to date; the scrollback is wrong until `remainder()`. Needs `hasDropped`. */
  glimpse(rows: number): Uint8Array {
    let [first, lines] = [this.runs.length, 0]
    while (first > 0 && lines <= 2 * rows) lines += this.runs[--first]?.lines ?? 0
    return this.from(first)
  }

  private from(first: number): Uint8Array {
    const opening = this.hasDropped ? FRESH_LINE + (this.runs[first]?.pen ?? '') : ''
    return Buffer.from(
      [opening, ...this.runs.slice(first).map(({ text }) => text), this.rest].join(''),
      'latin1',
    )
  }
}
