import { constants } from 'node:fs'
import * as fs from 'node:fs/promises'
import { dirname, join, normalize, posix, sep } from 'node:path'
import pLimit from 'p-limit'
import { MusterError } from '@shared/errors'
import { MiB } from '@shared/limits'
import { formatBytes } from '@shared/text'
import { readable } from '../../git/raw-path'
import { statOf, walk } from '../lifecycle/archive/files'

const MOST_FILES = 20_000
const AT_ONCE = 8
const MOST_BYTES = 1024 * MiB

/** A pattern for `copy` that matches this path. What a class cannot hold becomes a wildcard. */
export const literalPattern = (path: string): string =>
  path.replace(/[*?[(]|[\\{}]|^\s|\s$|^~(?=\/)|(?<=^\w):/g, (mark) =>
    /[*?[(~:]/.test(mark) ? `[${mark}]` : '?',
  )

async function findFiles(source: string, written: string): Promise<Map<string, number>> {
  // People write these as they would in .gitignore, or with Windows separators.
  const pattern = written
    .replaceAll('\\', '/')
    .replace(/^\.?\//, '')
    .replace(/\/$/, '')
  if (/(^|[/{,])\.\.($|[/},])/.test(pattern) || /^(\/|~\/|\w:)/.test(pattern)) {
    throw new MusterError('invalid', `"${written}" in "copy" points outside the project.`)
  }
  const isUnwanted = (path: string): boolean =>
    path
      .split(/[\\/]/)
      .some((part) => part === '.git' || (part === 'node_modules' && !pattern.includes(part)))

  const files = new Map<string, number>()
  const add = (path: string, size: number): void => {
    if (files.set(path, size).size > MOST_FILES)
      throw new MusterError('too_large', `"${written}" in "copy" matches over ${MOST_FILES} files.`)
  }
  for await (const path of fs.glob(pattern, { cwd: source, exclude: isUnwanted })) {
    // A link to a file, such as a shared .env, is copied as that file.
    const stats = await fs.stat(join(source, path)).catch(() => undefined)
    if (isUnwanted(path) || !stats) continue
    if (stats.isFile()) add(path, stats.size)
    if (!stats.isDirectory()) continue
    for await (const [inner, own] of walk(join(source, path), '', isUnwanted))
      if (own.isFile()) add(posix.join(path, readable(inner)), own.size)
  }
  return files
}

async function realAncestor(path: string): Promise<string> {
  return (await statOf(path)) ? fs.realpath(path) : realAncestor(dirname(path))
}

interface Options {
  signal?: AbortSignal
  /** Of the files that the destination lacks, those to copy. */
  choose?: (paths: string[]) => Promise<string[]>
}

/** Copies what the patterns match from the project into a worktree. It replaces nothing, and never writes through a link. */
export async function copyFiles(
  source: string,
  destination: string,
  patterns: string[],
  { signal, choose }: Options = {},
): Promise<void> {
  const files = new Map<string, number>()
  for (const pattern of patterns)
    for (const [path, size] of await findFiles(source, pattern)) files.set(normalize(path), size)
  if ([...files.values()].reduce((sum, size) => sum + size, 0) > MOST_BYTES) {
    throw new MusterError('too_large', `"copy" matches more than ${formatBytes(MOST_BYTES)}.`)
  }
  const makeFolderFor = async (path: string): Promise<void> => {
    const folder = dirname(join(destination, path))
    if (!((await realAncestor(folder)) + sep).startsWith(destination + sep)) {
      throw new MusterError(
        'invalid',
        `${path} was not copied, because its folder in the worktree is a link to somewhere else.`,
      )
    }
    await fs.mkdir(folder, { recursive: true })
  }
  const folders = new Map<string, Promise<void>>()
  const copy = async (path: string): Promise<void> => {
    signal?.throwIfAborted()
    const target = join(destination, path)
    if (!folders.has(dirname(path))) folders.set(dirname(path), makeFolderFor(path))
    await folders.get(dirname(path))
    await fs.copyFile(join(source, path), target, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE)
  }
  const limit = pLimit(AT_ONCE)
  const present = await Promise.all([...files.keys()].map((path) => limit(statOf, join(destination, path))))
  const lacking = [...files.keys()].filter((_, index) => !present[index])
  const chosen = choose ? await choose(lacking) : lacking
  // Nothing may still be writing when a failure is reported.
  const results = await Promise.allSettled(chosen.map((path) => limit(copy, path)))
  for (const result of results) if (result.status === 'rejected') throw result.reason
}
