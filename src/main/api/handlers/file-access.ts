import { randomUUID } from 'node:crypto'
import { constants } from 'node:fs'
import * as fs from 'node:fs/promises'
import { dirname, isAbsolute, join, resolve } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { MusterError, codeOf, messageOf } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import { formatBytes } from '@shared/text'
import { moveFile } from '../../store/files'

const PIPE_RETRY_MS = 20
const MOST_LINKS = 40

const tooLarge = (path: string): MusterError =>
  new MusterError('too_large', `${path}: a file may be ${formatBytes(LIMITS.fileBytes)} at most.`)

async function explained<Value>(verb: string, path: string, work: () => Promise<Value>): Promise<Value> {
  if (!isAbsolute(path)) throw new MusterError('invalid', `"path" must be an absolute path, not ${path}.`)
  try {
    return await work()
  } catch (error) {
    if (error instanceof MusterError) throw error
    throw new MusterError(
      codeOf(error) === 'ENOENT' ? 'not_found' : 'failed',
      `Could not ${verb} ${path}: ${messageOf(error).split(',')[0]}.`,
    )
  }
}

export function readFile(path: string): Promise<Uint8Array> {
  return explained('read', path, async () => {
    // A blocking open of a FIFO would hold a thread, and with it the engine's exit.
    await using file = await fs.open(path, constants.O_RDONLY | constants.O_NONBLOCK)
    const stats = await file.stat()
    if (!stats.isFile()) throw new MusterError('invalid', `${path} is not a regular file.`)
    if (stats.size > LIMITS.fileBytes) throw tooLarge(path)
    // Its size may be a lie, as under /proc, or may grow.
    const data = Buffer.concat(
      await Array.fromAsync<Buffer>(file.createReadStream({ end: LIMITS.fileBytes, autoClose: false })),
    )
    if (data.length > LIMITS.fileBytes) throw tooLarge(path)
    return data
  })
}

/** Where a path leads, even through a link to a file that is not there yet. */
async function followLinks(path: string, left = MOST_LINKS): Promise<string> {
  const target = await fs.readlink(path).catch(() => undefined)
  if (target === undefined) return path
  if (left === 0) throw new MusterError('invalid', `${path} is a loop of links.`)
  return followLinks(resolve(await fs.realpath(dirname(path)), target), left - 1)
}

async function replace(path: string, data: Uint8Array, mode: number | undefined): Promise<void> {
  const temporary = join(dirname(path), `.muster-${randomUUID()}.tmp`)
  try {
    await fs.writeFile(temporary, data, { flush: true, flag: 'wx', mode })
    if (mode !== undefined) await fs.chmod(temporary, mode)
    moveFile(temporary, path)
  } finally {
    await fs.rm(temporary, { force: true })
  }
}

/** Tries again for as long as a pipe has no reader or no room. */
async function patiently<Value>(attempt: () => Promise<Value>): Promise<Value> {
  for (;;) {
    try {
      return await attempt()
    } catch (error) {
      if (codeOf(error) !== 'ENXIO' && codeOf(error) !== 'EAGAIN') throw error
      await delay(PIPE_RETRY_MS)
    }
  }
}

async function writeToPipe(path: string, data: Uint8Array): Promise<void> {
  await using pipe = await patiently(() => fs.open(path, constants.O_WRONLY | constants.O_NONBLOCK))
  for (let offset = 0; offset < data.length;)
    offset += (await patiently(() => pipe.write(data, offset))).bytesWritten
}

/** Writes files. A regular one is replaced in one step; a shutdown waits for those in progress. */
export class FileWriter {
  private readonly last = new Map<string, Promise<unknown>>()

  /** Writes to one path happen in the order that they were asked for. */
  write(path: string, data: Uint8Array): Promise<void> {
    const written = (this.last.get(path) ?? Promise.resolve()).then(() =>
      explained('write', path, async () => {
        if (data.length > LIMITS.fileBytes) throw tooLarge(path)
        const target = await followLinks(path)
        const stats = await fs.stat(target).catch(() => undefined)
        if (stats?.isFIFO()) return writeToPipe(target, data)
        if (stats && !stats.isFile())
          throw new MusterError('invalid', `${path} is neither a regular file nor a pipe.`)
        return replace(target, data, stats && stats.mode & 0o7777)
      }),
    )
    const settled: Promise<unknown> = written
      .catch(() => undefined)
      .then(() => this.last.get(path) === settled && this.last.delete(path))
    this.last.set(path, settled)
    return written
  }

  async finished(): Promise<void> {
    await Promise.all(this.last.values())
  }
}
