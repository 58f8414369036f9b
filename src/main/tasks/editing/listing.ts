import { existsSync, realpathSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import type { Result } from '@shared/contract'
import { LIMITS, MiB } from '@shared/limits'
import { fields } from '../../git/git'
import type { Git } from '../../git/git'
import { SUBMODULE_MODE, listIndex } from '../../git/ls-files'
import { isFolder } from '../../store/files'
import { failureTo, findPlace, isAbsent, isGitName, pathFrom, placeOf } from './places'
import type { Ground } from './places'

/** Of names in one answer. */
const MOST_BYTES = 12 * MiB
const BYTES_AROUND_ENTRY = 48

/** Takes items for as long as they fit one answer. */
export function whileFitting(bytesAround: number): (name: string) => boolean {
  let room = MOST_BYTES
  return (name) => (room -= Buffer.byteLength(name) + bytesAround) >= 0
}

/** Outside git nothing says what to leave out, so only installed packages are. */
async function walk(root: string): Promise<string[]> {
  const paths: string[] = []
  const folders = ['']
  for (const folder of folders) {
    for (const entry of await readdir(join(root, folder), { withFileTypes: true }).catch(() => [])) {
      if (isGitName(entry.name) || entry.name === 'node_modules') continue
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`)
      else paths.push(folder + entry.name)
    }
    if (paths.length + folders.length > LIMITS.listedFiles * 2) break
  }
  return paths
}

async function listByGit(git: Git, root: string): Promise<string[]> {
  const [tracked, others] = await Promise.all([
    listIndex(git, root),
    git(root, ['ls-files', '-z', '-t', '--others', '--deleted', '--exclude-standard']),
  ])
  const paths = new Set(tracked.flatMap(({ mode, path }) => (mode === SUBMODULE_MODE ? [] : path)))
  for (const entry of fields(others)) {
    if (entry.startsWith('R ')) paths.delete(entry.slice(2))
    // With a slash at its end, it is another repository.
    else if (!entry.endsWith('/')) paths.add(entry.slice(2))
  }
  // Git's own recursion leaves out their new files, and lists some of them as files.
  for (const { mode, path } of tracked) {
    const inner = mode === SUBMODULE_MODE && findPlace(root, path)
    if (!inner || pathFrom(realpathSync.native(root), inner) !== path || !existsSync(join(inner, '.git')))
      continue
    for (const own of await listByGit(git, inner).catch(() => [])) paths.add(`${path}/${own}`)
  }
  return [...paths]
}

export async function listFiles(git: Git, ground: Ground): Promise<{ paths: string[]; isCut: boolean }> {
  const all = await (ground.isGit ? listByGit(git, ground.root) : walk(ground.root))
  const paths = all.slice(0, LIMITS.listedFiles).filter(whileFitting(4))
  return { paths, isCut: paths.length < all.length }
}

export async function readFolders(root: string, paths: string[]): Promise<Result<'files.folders'>> {
  const fits = whileFitting(BYTES_AROUND_ENTRY)
  const folders: Result<'files.folders'>['folders'] = []
  for (const path of paths) {
    try {
      const all = (await readdir(placeOf(root, path), { withFileTypes: true })).filter(
        ({ name }) => !isGitName(name) && !/^\.muster-[\da-f]{8}/.test(name),
      )
      const entries = all
        .slice(0, LIMITS.folderEntries)
        .filter(({ name }) => fits(name))
        .map((entry) => {
          const target = entry.isSymbolicLink() && findPlace(root, join(path, entry.name))
          return {
            name: entry.name,
            isFolder: target ? isFolder(target) : entry.isDirectory(),
            isLink: entry.isSymbolicLink(),
          }
        })
      const more = all.length - entries.length
      folders.push({
        path,
        entries,
        ...(more > 0 && { problem: `${more.toLocaleString('en')} more are not listed.` }),
      })
    } catch (error) {
      if (!isAbsent(error))
        folders.push({ path, entries: [], problem: failureTo('list', path, error).message })
    }
  }
  return { folders }
}
