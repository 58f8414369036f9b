// xterm's serialize addon loses links, bold after dim, the saved cursor and several modes; this keeps them.
import type { IBuffer, Terminal } from '@xterm/headless'
import { CSI, CellWriter } from './snapshot-cells'
import { coreOf } from './xterm-internals'
import type { BufferState } from './xterm-internals'

const MOUSE_TRACKING = { none: 0, x10: 9, vt200: 1000, drag: 1002, any: 1003 }
const MOUSE_ENCODINGS: Record<string, number> = { SGR: 1006, SGR_PIXELS: 1016 }
const BLINKING_CURSORS = { block: 1, underline: 3, bar: 5 }

const moveTo = (row: number, column: number): string => `${CSI}${row + 1};${column + 1}H`

function modeSequences(terminal: Terminal): string {
  const { modes } = terminal
  const core = coreOf(terminal)
  const { cursorStyle, cursorBlink, colorSchemeUpdates } = core.coreService.decPrivateModes
  const enabled = [
    modes.applicationCursorKeysMode && 1,
    modes.reverseWraparoundMode && 45,
    modes.applicationKeypadMode && 66,
    MOUSE_TRACKING[modes.mouseTrackingMode],
    MOUSE_ENCODINGS[core.mouseStateService.activeEncoding],
    modes.sendFocusMode && 1004,
    modes.bracketedPasteMode && 2004,
    colorSchemeUpdates && 2031,
  ].filter(Boolean)
  const { charsets, glevel } = core._charsetService
  return [
    ...enabled.map((mode) => `${CSI}?${mode}h`),
    modes.insertMode && `${CSI}4h`,
    terminal.options.convertEol && `${CSI}20h`,
    !modes.wraparoundMode && `${CSI}?7l`,
    !modes.showCursor && `${CSI}?25l`,
    cursorStyle && `${CSI}${BLINKING_CURSORS[cursorStyle] + (cursorBlink ? 0 : 1)} q`,
    // Line drawing is the one character set still in use.
    ...['(', ')'].map((slot, index) => charsets[index]?.q === '─' && `\x1b${slot}0`),
    glevel === 1 && '\x0e',
  ]
    .filter(Boolean)
    .join('')
}

function paintBuffer(
  writer: CellWriter,
  terminal: Terminal,
  buffer: IBuffer,
  state: BufferState,
  first: number,
): void {
  writer.paintRows(buffer, first)
  const columns = Array.from({ length: terminal.cols }, (_, column) => column)
  if (columns.some((column) => column > 0 && Boolean(state.tabs[column]) !== (column % 8 === 0))) {
    writer.text += `${CSI}3g`
    for (const column of columns) if (state.tabs[column]) writer.text += `${CSI}${column + 1}G\x1bH`
  }
  if (state.scrollTop > 0 || state.scrollBottom < terminal.rows - 1) {
    writer.text += `${CSI}${state.scrollTop + 1};${state.scrollBottom + 1}r`
  }
  writer.text += moveTo(Math.max(0, state.savedY - buffer.baseY), state.savedX)
  writer.usePen(state.savedCurAttrData)
  writer.text += '\x1b7'
  writer.usePen()
}

/** Text that rebuilds the screen, `scrollback` earlier lines, the cursor and the modes in a reset terminal. */
export function serialize(terminal: Terminal, scrollback: number): string {
  const { normal, active } = terminal.buffer
  const core = coreOf(terminal)
  const writer = new CellWriter(terminal)
  const isAlternate = active.type === 'alternate'

  paintBuffer(writer, terminal, normal, core.buffers.normal, Math.max(0, normal.baseY - scrollback))
  if (isAlternate) {
    writer.text += `${CSI}?47h${CSI}H`
    paintBuffer(writer, terminal, active, core.buffers.alt, 0)
  }

  const { originMode } = terminal.modes
  const row = active.cursorY - (originMode ? core.buffers[isAlternate ? 'alt' : 'normal'].scrollTop : 0)
  if (originMode) writer.text += `${CSI}?6h`
  const line = active.getLine(active.baseY + active.cursorY)
  if (line && active.cursorX >= terminal.cols) {
    // No cursor move leaves a wrap pending; printing the last character again does.
    const column = terminal.cols - (line.getCell(terminal.cols - 1)?.getWidth() === 0 ? 2 : 1)
    writer.text += moveTo(row, column)
    if (!writer.paintCells(line, column)) writer.text += ' '
  } else {
    writer.text += moveTo(row, active.cursorX)
  }
  writer.usePen(core._inputHandler._curAttrData)
  return writer.text + modeSequences(terminal)
}

/**
 * Serializes the oldest `count` rows of the scrollback, which later output cannot change. A snapshot of the
 * rest can be appended.
 */
export function serializeOldest(terminal: Terminal): { text: string; count: number } {
  const { normal } = terminal.buffer
  let count = Math.max(0, normal.baseY - 1)
  while (count > 0 && normal.getLine(count)?.isWrapped) count--
  const writer = new CellWriter(terminal)
  writer.paintRows(normal, 0, count)
  return { text: writer.text, count }
}

/** The screen and `scrollback` earlier lines as plain text, with wrapped rows joined. */
export function plainText(terminal: Terminal, scrollback: number): string {
  const buffer = terminal.buffer.active
  let text = ''
  for (let row = Math.max(0, buffer.baseY - scrollback); row < buffer.length; row++) {
    const continues = row + 1 < buffer.length && buffer.getLine(row + 1)?.isWrapped
    const line = buffer.getLine(row)?.translateToString(true, 0, terminal.cols) ?? ''
    text += continues ? line : `${line.trimEnd()}\n`
  }
  return text.trimEnd()
}

/** The rows in view, with dim cells as spaces. */
export function undimmedText({ buffer: { active }, rows, cols }: Terminal): string {
  const cell = active.getNullCell()
  return Array.from({ length: rows }, (_, row) => {
    const line = active.getLine(active.baseY + row)
    let text = ''
    for (let column = 0; column < cols && line?.getCell(column, cell); column++) {
      // A program that draws its own cursor inverts the first letter of its placeholder.
      const isDim = cell.isDim() || (cell.isInverse() && line.getCell(column + 1)?.isDim())
      text += (!isDim && cell.getChars()) || ' '
    }
    return text.trimEnd()
  })
    .join('\n')
    .trimEnd()
}
