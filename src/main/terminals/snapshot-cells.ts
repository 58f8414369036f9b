import type { IBuffer, IBufferLine, Terminal } from '@xterm/headless'
import { coreOf, extendedBitsOf, linkIdOf, underlineOf, usedLength } from './xterm-internals'
import type { Pen } from './xterm-internals'

export const CSI = '\x1b['

const rgb = (colour: number): number[] => [(colour >> 16) & 255, (colour >> 8) & 255, colour & 255]

function colourCodes(
  base: 30 | 40,
  isRgb: boolean,
  isPalette: boolean,
  colour: number,
  mode: number,
): number[] {
  const SIXTEEN_COLOURS = 0x100_0000
  if (isRgb) return [base + 8, 2, ...rgb(colour)]
  if (!isPalette) return []
  return mode === SIXTEEN_COLOURS ? [base + (colour & 7) + (colour & 8 ? 60 : 0)] : [base + 8, 5, colour]
}

/** One sequence that sets every attribute, so it never depends on what came before. */
export function sgr(pen: Pen): string {
  const flags = [
    pen.isBold() && 1,
    pen.isDim() && 2,
    pen.isItalic() && 3,
    pen.isBlink() && 5,
    pen.isInverse() && 7,
    pen.isInvisible() && 8,
    pen.isStrikethrough() && 9,
    pen.isOverline() && 53,
  ]
  const codes: (number | string)[] = [
    0,
    ...flags.filter(Boolean),
    ...colourCodes(30, pen.isFgRGB(), pen.isFgPalette(), pen.getFgColor(), pen.getFgColorMode()),
    ...colourCodes(40, pen.isBgRGB(), pen.isBgPalette(), pen.getBgColor(), pen.getBgColorMode()),
  ]
  const underline = underlineOf(pen)
  if (underline) codes.push(underline === 1 ? 4 : `4:${underline}`)
  const HAS_UNDERLINE_COLOUR = 0x300_0000
  if (underline && extendedBitsOf(pen) & HAS_UNDERLINE_COLOUR && !pen.isUnderlineColorDefault()) {
    const colour = pen.getUnderlineColor()
    codes.push(pen.isUnderlineColorRGB() ? `58:2::${rgb(colour).join(':')}` : `58:5:${colour}`)
  }
  return `${CSI}${codes.join(';')}m`
}

/** Writes the sequences that repaint cells, and remembers the pen so that a run of one style sets it once. */
export class CellWriter {
  text = ''
  private fg = 0
  private bg = 0
  private extended = 0
  private linkId = 0
  private readonly cell: Pen
  private readonly blank: Pen

  constructor(private readonly terminal: Terminal) {
    this.cell = terminal.buffer.normal.getNullCell() as Pen
    this.blank = terminal.buffer.normal.getNullCell() as Pen
  }

  usePen(pen = this.blank): void {
    const extended = extendedBitsOf(pen)
    if (pen.fg !== this.fg || pen.bg !== this.bg || extended !== this.extended) {
      this.text += sgr(pen)
      this.fg = pen.fg
      this.bg = pen.bg
      this.extended = extended
    }
    const linkId = linkIdOf(pen)
    if (linkId === this.linkId) return
    const link = coreOf(this.terminal)._oscLinkService.getLinkData(linkId)
    this.text += `\x1b]8;${link?.id ? `id=${link.id}` : ''};${link?.uri ?? ''}\x1b\\`
    this.linkId = linkId
  }

  /** Paints the rows from `first` up to `end`, starting where the cursor is, which must be a blank screen's top. */
  paintRows(buffer: IBuffer, first: number, end = buffer.length): void {
    for (let row = first; row < end; row++) {
      const line = buffer.getLine(row)
      if (!line) continue
      const reachedEdge = this.paintCells(line, 0, usedLength(this.terminal, buffer, row))
      const next = row + 1 < buffer.length ? buffer.getLine(row + 1) : undefined
      // Scrolling fills the new row with the pen's background.
      this.usePen()
      if (next?.isWrapped) this.wrap(line, reachedEdge)
      else if (next) this.text += '\r\n'
    }
  }

  /** Returns whether a character went into the last column, which leaves a wrap pending. */
  paintCells(line: IBufferLine, firstColumn: number, length = Infinity): boolean {
    const { cell } = this
    const { cols } = this.terminal
    const end = Math.min(length, cols)
    let cursor = firstColumn
    for (let column = firstColumn; column < end; column++) {
      line.getCell(column, cell)
      const characters = cell.getChars()
      const width = cell.getWidth()
      if (column < cursor || column + width > cols || (characters === '' && cell.isBgDefault())) continue
      if (column > cursor) this.text += `${CSI}${column + 1}G`
      this.usePen(cell)
      const isPrintable = characters !== '' && width > 0
      this.text += isPrintable ? characters : `${CSI}X`
      cursor = isPrintable ? column + width : column
    }
    return cursor === cols
  }

  /** Only printing past the edge marks the next row as a continuation, so this prints filler and erases it. */
  private wrap(line: IBufferLine, reachedEdge: boolean): void {
    const { cols } = this.terminal
    this.text += reachedEdge ? ` \r${CSI}X` : `${CSI}${cols}G  \r${CSI}X${CSI}A${CSI}${cols}G${CSI}X`
    if (reachedEdge) return
    if (line.getCell(cols - 1, this.cell)?.getWidth() === 1) this.paintCells(line, cols - 1)
    this.usePen()
    this.text += `\r${CSI}B`
  }
}
