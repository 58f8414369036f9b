import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { SizedPath } from '@shared/model'
import { currentBranch } from '../../../git/branches'
import { hasGitCryptKeys } from '../../../git/fit-worktree'
import type { Git } from '../../../git/git'
import { readable, within } from '../../../git/raw-path'
import { resolveCommit } from '../../../git/rev-parse'
import { checkOutIndex } from '../../../git/worktree'
import { removeFolder } from '../../../store/files'
import { lossesIn } from '../../files/losses'
import type { Contents } from './contents'
import { duplicate, isSameFile, overlay, statOf, walk } from './files'
import { keepObjects } from './keep-objects'
import { archiveFolder, archiveRef } from './layout'
import type { Manifest } from './layout'

export interface SaveRequest {
  taskId: string
  commonDir: string
  worktree: string
  record: string
  contents: Contents
  /** The ignored entries that the user has agreed to lose. */
  tooLarge: Contents['ignored']
}

/**
 * Saves a worktree without changing it, and returns what was left out. It checks the index out beside the
 * archive and keeps each file that differs, so no filter, line ending or stale timestamp can hide an edit.
 */
export async function saveWorktree(git: Git, request: SaveRequest): Promise<SizedPath[]> {
  const { taskId, commonDir, worktree, record, contents, tooLarge } = request
  const folder = archiveFolder(commonDir, taskId)
  const [files, expected] = [join(folder, 'files'), join(folder, 'expected')]
  await mkdir(folder, { recursive: true, mode: 0o700 })
  for (const made of [files, expected]) await mkdir(made)

  const dropped: SizedPath[] = tooLarge.map(({ path, bytes }) => ({ path, bytes }))
  let isIndexComplete = true
  for (const { path, gitFolder } of [{ path: '', gitFolder: '' }, ...contents.submodules]) {
    // Whatever is not reproduced is kept, also for lack of room.
    const isComplete = await checkOutIndex(git, join(record, gitFolder), join(expected, path), 'any')
    isIndexComplete &&= isComplete
  }

  const reproduced = new Map(await Array.fromAsync(walk(expected)))
  const links = contents.submodules.map(({ path }) => Buffer.from(`${path}/.git`).toString('latin1'))
  const skipped = new Set(['.git', ...links, ...tooLarge.map(({ raw }) => raw)])
  const usualFolderMode = (await statOf(expected))?.mode
  const folderModes: Manifest['folderModes'] = []
  for await (const [path, stats] of walk(worktree, '', (own) => skipped.has(own))) {
    const [source, twin] = [within(worktree, path), reproduced.get(path)]
    if (stats.isDirectory()) {
      if (!twin?.isDirectory()) await mkdir(within(files, path), { recursive: true })
      if (stats.mode !== usualFolderMode) folderModes.push([path, stats.mode & 0o7777])
    } else if (!stats.isFile() && !stats.isSymbolicLink()) {
      // A socket or a pipe has no content.
      dropped.push({ path: readable(path), bytes: 0 })
      continue
    } else if (!(await isSameFile(source, stats, within(expected, path), twin))) {
      await duplicate(source, stats, within(files, path))
    }
    reproduced.delete(path)
  }
  await removeFolder(expected)

  const head = await resolveCommit(git, worktree, 'HEAD')
  await keepObjects(git, worktree, record, head, archiveRef(taskId))
  // A copy of the repository's keys must not outlast `git-crypt lock`. Restoring makes another.
  const unwanted = ['gitdir', ...(hasGitCryptKeys(commonDir) ? ['git-crypt'] : [])]
  await overlay(record, join(folder, 'record'), (path) => unwanted.includes(path) || path.endsWith('.lock'))
  const manifest: Manifest = {
    format: 1,
    head,
    branch: await currentBranch(git, worktree),
    submodules: contents.submodules,
    absent: [...reproduced.keys()],
    folderModes,
    isIndexComplete,
    losses: await lossesIn(git, worktree, {
      ...contents,
      ignored: contents.ignored.filter((entry) => !tooLarge.includes(entry)),
    }),
  }
  await writeFile(join(folder, 'manifest.json'), JSON.stringify(manifest), { flush: true })
  return dropped
}

export async function discardArchive(git: Git, commonDir: string, taskId: string): Promise<void> {
  await removeFolder(archiveFolder(commonDir, taskId))
  await removeFolder(join(commonDir, `${archiveRef(taskId)}.lock`))
  await git(commonDir, ['update-ref', '-d', archiveRef(taskId)])
}
