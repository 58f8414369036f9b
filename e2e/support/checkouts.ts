import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { copyFileSync, lstatSync, readFileSync, readdirSync, readlinkSync, utimesSync } from 'node:fs'
import type { World } from './world'

/** Every name, mode and byte under a folder, apart from git's own. */
export function filesIn(root: string): Record<string, string> {
  const found: Record<string, string> = {}
  const visit = (folder: Buffer) => {
    for (const name of readdirSync(folder, 'buffer')) {
      const path = Buffer.concat([folder, Buffer.from('/'), name])
      const stats = lstatSync(path)
      if (String(name) === '.git') continue
      const content = stats.isSymbolicLink() ? readlinkSync(path) : stats.isFile() ? readFileSync(path) : ''
      found[path.subarray(Buffer.byteLength(root) + 1).toString('latin1')] =
        `${stats.mode.toString(8)} ${createHash('sha1').update(content).digest('hex')}`
      if (stats.isDirectory()) visit(path)
    }
  }
  visit(Buffer.from(root))
  return found
}

export const bytesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .reduce((sum, { parentPath, name }) => sum + lstatSync(`${parentPath}/${name}`).size, 0)

/**
 * Git compares the content of files no older than the index and trusts the timestamps of the rest, so its answer
 * can depend on when a second ticked over. With an index older than every file, it cannot.
 */
function statusByContent(world: World, checkout: string) {
  const index = world.path('backdated-index')
  copyFileSync(world.git(checkout, 'rev-parse', '--path-format=absolute', '--git-path', 'index'), index)
  utimesSync(index, 1, 1)
  return execFileSync('git', ['status', '--porcelain=v2', '--branch', '--untracked-files=all'], {
    cwd: checkout,
    env: { ...world.env, GIT_INDEX_FILE: index },
    encoding: 'utf8',
    stdio: 'pipe',
  }).trimEnd()
}

/** A checkout as a user could tell it from another: files, index with its flags and contents, HEAD and status. */
export function stateOf(world: World, checkout: string) {
  const git = (...args: string[]) => world.git(checkout, ...args)
  return {
    files: filesIn(checkout),
    index: git('ls-files', '--stage', '-v'),
    staged: git('diff', '--cached', '--binary', '--no-ext-diff'),
    status: statusByContent(world, checkout),
  }
}

/** A repository with a submodule that has one of its own. */
export function repositoryWithSubmodules(world: World): string {
  const add = (parent: string, child: string, path: string) => {
    world.git(parent, '-c', 'protocol.file.allow=always', 'submodule', 'add', '--quiet', child, path)
    world.git(
      parent,
      '-c',
      'protocol.file.allow=always',
      'submodule',
      'update',
      '--quiet',
      '--init',
      '--recursive',
    )
    world.commit(parent, {})
    return parent
  }
  const library = add(
    world.repository('library', { 'lib.txt': 'lib\n' }),
    world.repository('inner', { 'inner.txt': 'inner\n' }),
    'inner',
  )
  return add(world.repository('api', { 'a.txt': 'a\n', '.gitignore': '.env\n' }), library, 'vendor/lib')
}

/** What tasks have added to a repository and to the worktree folder. */
export function footprint(world: World, repository: string) {
  const list = (path: string) => {
    try {
      return readdirSync(world.path(path))
    } catch {
      return []
    }
  }
  return {
    refs: world
      .git(repository, 'for-each-ref', '--format=%(refname)')
      .split('\n')
      .filter((ref) => ref.includes('muster')),
    records: list(`${repository}/.git/worktrees`),
    folders: list('home/muster/api'),
    archives: list(`${repository}/.git/muster/archives`).length,
  }
}

export const NO_FOOTPRINT = { refs: [], records: [], folders: [], archives: 0 }
