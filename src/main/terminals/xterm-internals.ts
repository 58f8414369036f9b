// Every reach into xterm's private parts is here. Its version is pinned, and snapshot.test.ts covers each one.
import type { IBuffer, IBufferCell, Terminal } from '@xterm/headless'

/** The attributes of a cell, or those that the next character will get. */
export type Pen = IBufferCell & {
  fg: number
  bg: number
  extended: { urlId: number; _ext: number }
  hasExtendedAttrs(): number
}

export interface BufferState {
  lines: { get(row: number): { getNoBgTrimmedLength(): number } | undefined }
  scrollTop: number
  scrollBottom: number
  savedX: number
  savedY: number
  savedCurAttrData: Pen
  tabs: Record<number, boolean | undefined>
}

interface Core {
  buffers: { normal: BufferState; alt: BufferState }
  coreService: {
    decPrivateModes: {
      colorSchemeUpdates: boolean
      cursorStyle?: 'block' | 'underline' | 'bar'
      cursorBlink?: boolean
    }
  }
  mouseStateService: { activeEncoding: string }
  _charsetService: { glevel: number; charsets: (Record<string, string> | undefined)[] }
  _oscLinkService: { getLinkData(id: number): { id?: string; uri: string } | undefined }
  _inputHandler: {
    _curAttrData: Pen
    _parser: { currentState: number }
    parse(data: Uint8Array | string): void
  }
}

const UNDERLINE_FLAG = 0x1000_0000

export const coreOf = (terminal: Terminal): Core => (terminal as unknown as { _core: Core })._core

/** Parses at once, where `write` would parse later. That makes every snapshot exact. */
export function parseNow(terminal: Terminal, data: Uint8Array | string): void {
  coreOf(terminal)._inputHandler.parse(data)
}

export function isInsideSequence(terminal: Terminal): boolean {
  return coreOf(terminal)._inputHandler._parser.currentState !== 0
}

/** The number of cells in a row up to the last one with a character or a background. */
export function usedLength(terminal: Terminal, buffer: IBuffer, row: number): number {
  const state = coreOf(terminal).buffers[buffer.type === 'normal' ? 'normal' : 'alt']
  return state.lines.get(row)?.getNoBgTrimmedLength() ?? 0
}

export const linkIdOf = (pen: Pen): number => (pen.hasExtendedAttrs() ? pen.extended.urlId : 0)
export const extendedBitsOf = (pen: Pen): number => (pen.hasExtendedAttrs() ? pen.extended._ext : 0)

/** The underline that the program asked for; xterm's own getter reports every link as dashed. */
export function underlineOf(pen: Pen): number {
  if (!(pen.fg & UNDERLINE_FLAG)) return 0
  return (extendedBitsOf(pen) >> 26) & 7 || 1
}
