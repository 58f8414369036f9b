import { MiB } from '@shared/limits'

const ESC = 0x1b
const LONGEST_TAIL = MiB
const NOTHING = Buffer.alloc(0)

function unfinishedCharacter(bytes: Buffer): Buffer {
  for (let back = 1; back <= Math.min(3, bytes.length); back++) {
    const byte = bytes[bytes.length - back] ?? 0
    if (byte < 0x80) break
    if (byte >= 0xc0)
      return back < (byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : 2) ? bytes.subarray(-back) : NOTHING
  }
  return NOTHING
}

/** The bytes of a half-received escape sequence or character, which a snapshot has to end with. */
export function nextTail(tail: Buffer, chunk: Uint8Array, isInsideSequence: boolean): Buffer {
  if (!isInsideSequence) return unfinishedCharacter(Buffer.concat([tail.subarray(-3), chunk.subarray(-3)]))
  const start = chunk.lastIndexOf(ESC)
  if (start < 0 && tail.length > LONGEST_TAIL) return tail
  const sequence = start < 0 ? Buffer.concat([tail, chunk]) : chunk.subarray(start)
  // Control characters inside a sequence have already had their effect.
  return Buffer.from(sequence.filter((byte) => byte >= 0x20 || byte === ESC))
}
