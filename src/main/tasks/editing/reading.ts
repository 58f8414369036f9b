import { hash } from 'node:crypto'
import { constants } from 'node:fs'
import type { Stats } from 'node:fs'
import { open } from 'node:fs/promises'
import type { Result } from '@shared/contract'
import { MusterError, codeOf } from '@shared/errors'
import { imageTypeOf } from '@shared/image-types'
import { LIMITS } from '@shared/limits'
import { formatBytes } from '@shared/text'
import { decode } from './encoding'
import { failureTo, isAbsent, placeOf } from './places'

/** An editor's draft travels with its original, and both must fit one message. */
const MOST_ESCAPED_BYTES = LIMITS.messageBytes / 2 - LIMITS.pathLength * 8

export const versionOf = (bytes: Uint8Array): string => hash('sha256', bytes).slice(0, 32)

export const tooLarge = (path: string, bytes: number, limit: number): MusterError =>
  new MusterError(
    'too_large',
    `${path} is too large: it has ${formatBytes(bytes)}, and the limit is ${formatBytes(limit)}.`,
  )

/** Nothing if there is no such file. */
export async function readBytes(
  place: string,
  path: string,
  limit: number,
): Promise<{ bytes: Buffer; stats: Stats } | undefined> {
  const notFile = (isFolder: boolean): MusterError =>
    new MusterError('invalid', `${path} is ${isFolder ? 'a folder' : 'not a regular file'}.`)
  try {
    // Opening a pipe would block, and a link here has been put there since the path was checked.
    await using file = await open(place, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW)
    const stats = await file.stat()
    if (!stats.isFile()) throw notFile(stats.isDirectory())
    if (stats.size > limit) throw tooLarge(path, stats.size, limit)
    const bytes = await file.readFile()
    if (bytes.length > limit) throw tooLarge(path, bytes.length, limit)
    return { bytes, stats }
  } catch (error) {
    if (isAbsent(error)) return undefined
    throw codeOf(error) === 'EISDIR' ? notFile(true) : failureTo('read', path, error)
  }
}

async function requireBytes(root: string, path: string, limit: number): Promise<Buffer> {
  const file = await readBytes(placeOf(root, path), path, limit)
  if (!file) throw new MusterError('not_found', `There is no ${path} in this task.`)
  return file.bytes
}

export const notText = (path: string): MusterError =>
  new MusterError('unsupported', `${path} is a binary file, not text.`)

export async function readText(root: string, path: string): Promise<Result<'files.read'>> {
  const bytes = await requireBytes(root, path, LIMITS.editedBytes)
  const decoded = decode(bytes)
  if (!decoded) throw notText(path)
  if (Buffer.byteLength(JSON.stringify(decoded.text)) > MOST_ESCAPED_BYTES)
    throw new MusterError('too_large', `${path} has too many control characters to be opened as text.`)
  return { ...decoded, version: versionOf(bytes) }
}

export async function readImage(root: string, path: string): Promise<Result<'files.image'>> {
  const mimeType = imageTypeOf(path)
  if (!mimeType) throw new MusterError('unsupported', `${path} is not a kind of image that Muster shows.`)
  const bytes = await requireBytes(root, path, LIMITS.fileBytes)
  return { mimeType, base64: bytes.toString('base64'), bytes: bytes.length }
}
