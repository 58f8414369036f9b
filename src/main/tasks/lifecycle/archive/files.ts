import { constants } from 'node:fs'
import type { Stats } from 'node:fs'
import * as fs from 'node:fs/promises'
import { codeOf } from '@shared/errors'
import { MiB } from '@shared/limits'
import { readable, within } from '../../../git/raw-path'
import type { RawPath } from '../../../git/raw-path'
import { isFolder } from '../../../store/files'
import { makeLink } from '../../../store/links'

export async function statOf(path: Buffer | string): Promise<Stats | undefined> {
  return fs.lstat(path).catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined
    throw error
  })
}

/** Everything under `from`, each folder before its content. It never follows a link. */
export async function* walk(
  root: string,
  from: RawPath = '',
  skip?: (path: RawPath) => boolean,
): AsyncGenerator<[RawPath, Stats]> {
  const names = await fs.readdir(within(root, from), 'buffer')
  const paths = names
    .map((name) => (from ? `${from}/` : '') + name.toString('latin1'))
    .filter((path) => !skip?.(path))
  const stats = await Promise.all(paths.map((path) => statOf(within(root, path))))
  for (const [index, path] of paths.entries()) {
    const own = stats[index]
    if (own) yield [path, own]
    if (own?.isDirectory()) yield* walk(root, path, skip)
  }
}

/** The bytes in a file or under a folder. */
export async function sizeOf(root: string, path: RawPath = ''): Promise<number> {
  const stats = await statOf(within(root, path))
  if (!stats?.isDirectory()) return stats?.size ?? 0
  let bytes = 0
  try {
    for await (const [, own] of walk(root, path)) if (!own.isDirectory()) bytes += own.size
  } catch (error) {
    // A size is only shown, and must not keep a task with an unreadable or vanishing folder from being deleted.
    if (codeOf(error) !== 'EACCES' && codeOf(error) !== 'ENOENT') throw error
  }
  return bytes
}

export async function isSameFile(
  path: Buffer,
  stats: Stats,
  other: Buffer,
  otherStats: Stats | undefined,
): Promise<boolean> {
  const COMPARED_UP_TO = 256 * MiB
  if (stats.mode !== otherStats?.mode || stats.size !== otherStats.size || stats.size > COMPARED_UP_TO)
    return false
  const read = (file: Buffer): Promise<Buffer> =>
    stats.isSymbolicLink() ? fs.readlink(file, 'buffer') : fs.readFile(file)
  const [own, theirs] = await Promise.all([read(path), read(other)])
  return own.equals(theirs)
}

/** Puts a file or link at `to`. A hard link costs neither time nor space; a copy is flushed, as its original is about to go. */
export async function duplicate(from: Buffer, stats: Stats, to: Buffer): Promise<void> {
  await fs.mkdir(to.subarray(0, to.lastIndexOf('/')), { recursive: true })
  if (stats.isSymbolicLink()) return makeLink(await fs.readlink(from, 'buffer'), to)
  try {
    await fs.link(from, to)
  } catch {
    await fs.copyFile(from, to, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE)
    await fs.utimes(to, stats.atime, stats.mtime)
    const copy = await fs.open(to, 'r')
    // Windows flushes only what is open for writing.
    await copy.sync().catch(() => undefined)
    await copy.close()
  }
}

/** Lays one folder over another, replacing whatever is in the way. */
export async function overlay(from: string, to: string, skip?: (path: RawPath) => boolean): Promise<void> {
  await fs.mkdir(to, { recursive: true })
  for await (const [path, stats] of walk(from, '', skip)) {
    const target = within(to, path)
    const existing = await statOf(target)
    if (existing && !(stats.isDirectory() && existing.isDirectory())) await fs.rm(target, { recursive: true })
    if (stats.isDirectory()) await fs.mkdir(target, { recursive: true })
    else if (stats.isFile() || stats.isSymbolicLink()) await duplicate(within(from, path), stats, target)
  }
}

/** A file under a folder that has been written or put there since a moment, if there is one. */
export async function findWrittenSince(
  root: string,
  at: number,
  skip?: (path: RawPath) => boolean,
): Promise<string | undefined> {
  if (!isFolder(root)) return undefined
  for await (const [path, stats] of walk(root, '', skip)) {
    // Making a hard link counts as a change of the file, though not as a write.
    const time = stats.nlink > 1 ? stats.mtimeMs : stats.ctimeMs
    if (!stats.isDirectory() && time > at && time <= Date.now() + 1) return readable(path)
  }
  return undefined
}
