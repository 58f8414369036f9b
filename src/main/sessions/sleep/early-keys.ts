import { stripVTControlCharacters } from 'node:util'
import { MusterError } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import { withoutReports } from '../typing'

/** A paste, an Enter, or a run of other keys. */
const PIECE = /\x1b\[200~[^]*?(?:\x1b\[201~|$)|\x1b?\r|(?:(?!\x1b\[200~|\x1b?\r)[^])+/

/** What is typed at an agent that is asleep or waking, until it has an input box again. */
export class EarlyKeys {
  private bytes = Buffer.alloc(0)

  get isEmpty(): boolean {
    return this.typed() === ''
  }

  add(data: Uint8Array): void {
    if (this.bytes.length + data.length > LIMITS.pendingInputBytes)
      throw new MusterError('too_large', 'The program is not reading its input.')
    this.bytes = Buffer.concat([this.bytes, data])
  }

  /** In pieces, since agents take an Enter that comes with other keys for part of a paste. */
  takeNext(): string | undefined {
    const typed = this.typed()
    const [piece] = PIECE.exec(typed) ?? []
    this.bytes = Buffer.from(typed.slice(piece?.length))
    return piece
  }

  /** For an agent that never got them. */
  takeText(): string {
    const kept: string[] = []
    for (const key of stripVTControlCharacters(this.typed().replace(/\x1b\[20[01]~/g, '')))
      if (key === '\x7f' || key === '\b') kept.pop()
      else kept.push(key === '\r' ? '\n' : key)
    this.bytes = Buffer.alloc(0)
    return kept
      .join('')
      .replace(/[^\P{Cc}\n\t]/gu, '')
      .trim()
  }

  private typed(): string {
    return withoutReports(this.bytes.toString())
  }
}
