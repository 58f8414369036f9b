import { deflateRawSync, inflateRawSync } from 'node:zlib'
import type { Terminal } from '@xterm/headless'

const ERASE_SCROLLBACK = 3
/** Small pieces pack badly, and one piece would be packed again at every addition. */
const MOST_PIECES = 32

/** As a string, which V8 can move. A lasting buffer would keep the freed ones around it from going back to the system. */
export const pack = (data: Buffer | string): string => deflateRawSync(data, { level: 1 }).toString('latin1')

export const unpack = (packed: string): Buffer => inflateRawSync(Buffer.from(packed, 'latin1'))

/** A terminal's oldest lines, compressed. As cells they would take a hundred times the room, and output never changes them. */
export class ColdLines {
  count = 0
  private pieces: string[] = []

  /** The escape sequences that paint these lines on a blank screen. */
  read(): Buffer {
    return Buffer.concat(this.pieces.map(unpack))
  }

  add(painting: string, count: number): void {
    if (count === 0) return
    this.pieces =
      this.pieces.length < MOST_PIECES
        ? [...this.pieces, pack(painting)]
        : [pack(Buffer.concat([this.read(), Buffer.from(painting)]))]
    this.count += count
  }

  clear(): void {
    this.pieces = []
    this.count = 0
  }

  /** Clears these lines whenever the program erases the terminal's scrollback. */
  attach({ parser, buffer }: Terminal): void {
    const clearIf = (isErased: boolean): boolean => (isErased && this.clear(), false)
    for (const prefix of ['', '?'])
      parser.registerCsiHandler({ prefix, final: 'J' }, ([part]) =>
        clearIf(part === ERASE_SCROLLBACK && buffer.active.type === 'normal'),
      )
    parser.registerEscHandler({ final: 'c' }, () => clearIf(true))
  }
}
