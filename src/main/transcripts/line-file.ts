import { createHash } from 'node:crypto'
import { closeSync, createReadStream, fstatSync, openSync, readSync } from 'node:fs'
import { pipeline } from 'node:stream'
import { createZstdDecompress } from 'node:zlib'
import { KiB, MiB } from '@shared/limits'

const LONGEST_LINE_BYTES = 32 * MiB
const FIRST_CHUNK_BYTES = 32 * KiB
const LARGEST_CHUNK_BYTES = 1 * MiB
const MARK_BYTES = 128
const LF = 0x0a

/** How far a file has been read, and proof that what was read is still there. */
export interface Position {
  /** Always just after a line feed. */
  offset: number
  mark: string
}

export const START: Position = { offset: 0, mark: '' }
export const isCompressed = (path: string): boolean => path.endsWith('.zst')

function withFile<Value>(path: string, read: (fd: number) => Value): Value {
  const fd = openSync(path, 'r')
  try {
    return read(fd)
  } finally {
    closeSync(fd)
  }
}

function bytesAt(fd: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length)
  return buffer.subarray(0, readSync(fd, buffer, 0, length, position))
}

/** Differs once the file has been replaced, or cut short or rewritten before `offset`. A compressed file is only ever replaced. */
export function markOf(path: string, offset: number): string {
  return withFile(path, (fd) => {
    const { ino, size } = fstatSync(fd)
    if (isCompressed(path)) return `${ino} ${size}`
    const length = Math.min(MARK_BYTES, offset)
    return `${ino} ${createHash('sha1')
      .update(bytesAt(fd, 0, length))
      .update(bytesAt(fd, offset - length, length))
      .digest('base64')}`
  })
}

/** The lines at the end of a file. The first may be torn. */
export function lastLines(path: string, bytes: number): string[] {
  if (isCompressed(path)) return []
  return withFile(path, (fd) => bytesAt(fd, Math.max(0, fstatSync(fd).size - bytes), bytes))
    .toString()
    .split('\n')
}

async function* chunksOf(path: string, offset: number): AsyncGenerator<Buffer> {
  if (isCompressed(path)) {
    yield* pipeline(
      createReadStream(path),
      createZstdDecompress({ chunkSize: 128 * KiB }),
      () => undefined,
    ) as AsyncIterable<Buffer>
    return
  }
  const fd = openSync(path, 'r')
  try {
    // Small at first, since many readers want only the first lines.
    for (let size = FIRST_CHUNK_BYTES, at = offset; ; size = Math.min(size * 2, LARGEST_CHUNK_BYTES)) {
      const chunk = bytesAt(fd, at, size)
      if (chunk.length > 0) yield chunk
      if (chunk.length < size) return
      at += size
      // An enormous file must not hold up the others.
      if (size === LARGEST_CHUNK_BYTES) await new Promise(setImmediate)
    }
  } finally {
    closeSync(fd)
  }
}

/**
 * Gives each whole line from `offset` on, or nothing for one that is too long, with the offset after it. A last line
 * without its line feed is still being written, and is left for the next time. It stops when `onLine` returns false.
 */
export async function readLines(
  path: string,
  offset: number,
  onLine: (line: string | undefined, end: number) => boolean,
): Promise<void> {
  let pending: Buffer[] = []
  let pendingBytes = 0
  let at = offset
  for await (const chunk of chunksOf(path, offset)) {
    let start = 0
    for (let end = chunk.indexOf(LF); end >= 0; end = chunk.indexOf(LF, start)) {
      const isTooLong = pendingBytes > LONGEST_LINE_BYTES
      const line =
        pendingBytes > 0
          ? Buffer.concat([...pending, chunk.subarray(0, end)]).toString()
          : chunk.toString('utf8', start, end)
      pending = []
      pendingBytes = 0
      start = end + 1
      if (!onLine(isTooLong ? undefined : line, at + start)) return
    }
    pendingBytes += chunk.length - start
    pending = pendingBytes > LONGEST_LINE_BYTES ? [] : [...pending, chunk.subarray(start)]
    at += chunk.length
  }
}
