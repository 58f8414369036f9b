import { lstat, readFile, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { MiB } from '@shared/limits'
import type { Task } from '@shared/model'
import type { ChangeSize } from '@shared/review'
import { fields } from '../../git/git'
import type { Git } from '../../git/git'
import { foldersOf } from '../../git/raw-path'
import { resolveCommit } from '../../git/rev-parse'
import { readStatus } from '../../git/status'
import type { Status } from '../../git/status'
import { emptyTree } from '../../git/trees'
import { forkPoint, readFooting } from '../fork-point'
import type { Footing } from '../fork-point'

/** Beyond these, a new file counts as a file but its lines do not. */
const MOST_FILES_READ = 2000
const LARGEST_FILE_READ = MiB

export interface Measurement {
  size: ChangeSize
  status: Status
  paths: string[]
  /** The folders that it has moved or deleted. */
  emptied: string[]
  head?: string
  fork?: string
  footing?: Footing
}

async function countLines(path: string): Promise<number> {
  const stats = await lstat(path)
  if (!stats.isFile() || stats.size === 0 || stats.size > LARGEST_FILE_READ) return 0
  const bytes = await readFile(path)
  if (bytes.subarray(0, 8000).includes(0)) return 0
  let lines = bytes.at(-1) === 0x0a ? 0 : 1
  for (let at = bytes.indexOf(0x0a); at >= 0; at = bytes.indexOf(0x0a, at + 1)) lines++
  return lines
}

/** Of the folders that held these files, those that hold none now. */
async function emptiedAround(checkout: string, files: string[]): Promise<string[]> {
  const emptied = new Set<string>()
  // The inner ones first.
  for (const folder of [...new Set(files.flatMap(foldersOf))].reverse()) {
    const names = await readdir(join(checkout, folder)).catch(() => [])
    if (names.every((name) => emptied.has(`${folder}/${name}`))) emptied.add(folder)
  }
  return [...emptied]
}

/** Everything that a checkout has added since it left its task's base: commits, edits and new files. */
export async function measureChanges(git: Git, checkout: string, task: Task): Promise<Measurement> {
  const numstat = [
    '-c',
    'diff.autoRefreshIndex=false',
    'diff',
    '--numstat',
    '-z',
    '--no-ext-diff',
    '--no-textconv',
    '--no-relative',
  ]
  const status = await readStatus(git, checkout)
  const head = await resolveCommit(git, checkout, 'HEAD')
  // The base may be gone, or have no commit yet.
  const footing = await readFooting(git, checkout, task, head)
  const fork = footing?.fork ?? (task.fork && (await forkPoint(git, checkout, task)))
  const from = fork ?? head
  const diff = await git(checkout, [...numstat, from ?? (await emptyTree(git, checkout)), '--'])

  const size = { files: status.untracked.length, added: 0, removed: 0 }
  const paths = [...status.untracked]
  const maybeGone: string[] = []
  for (const entry of fields(diff)) {
    // The two paths of a rename follow its counts as entries of their own.
    const [, added, removed, path = entry] = /^(\d+|-)\t(\d+|-)\t(.*)/s.exec(entry) ?? []
    if (path) paths.push(path)
    if (path && !Number(added)) maybeGone.push(path)
    if (added === undefined) continue
    size.files++
    size.added += Number(added) || 0
    size.removed += Number(removed) || 0
  }
  for (const path of status.untracked.slice(0, MOST_FILES_READ))
    size.added += await countLines(join(checkout, path)).catch(() => 0)
  return { size, status, paths, emptied: await emptiedAround(checkout, maybeGone), head, fork, footing }
}
