import { deflateRawSync, inflateRawSync } from 'node:zlib'
import type { Terminal } from '@xterm/headless'

const ERASE_SCROLLBACK = 3

/** A copy, since zlib's result is a slice of a larger buffer. */
export const pack = (data: Buffer | string): Buffer =>
  Buffer.from(new Uint8Array(deflateRawSync(data, { level: 1 })).buffer)

/** A terminal's oldest lines, compressed. As cells they would take a hundred times the room, and output never changes them. */
export class ColdLines {
  count = 0
  private packed: Buffer | undefined

  /** The escape sequences that paint these lines on a blank screen. */
  read(): Buffer {
    return this.packed ? inflateRawSync(this.packed) : Buffer.alloc(0)
  }

  add(painting: string, count: number): void {
    if (count === 0) return
    this.packed = pack(Buffer.concat([this.read(), Buffer.from(painting)]))
    this.count += count
  }

  clear(): void {
    this.packed = undefined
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
