import { execFileSync } from 'node:child_process'
import { lstatSync, readFileSync, readdirSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'
import which from 'which'
import type { World } from '../world'
import { LINK, linesIn, replacing } from './files'
import type { File, Files } from './files'
import type { Checkout } from './state'

/** Not the one on the world's PATH, which has the fuse in it. */
export const GIT = which.sync('git')

export function readFile(path: string): File | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false })
  if (stats?.isSymbolicLink()) return { bytes: readlinkSync(path), mode: LINK }
  return stats && { bytes: readFileSync(path, 'latin1'), mode: stats.mode & 0o777 }
}

function pathsUnder(root: string, folder = ''): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter(({ name }) => name !== '.git')
    .flatMap((entry) =>
      entry.isDirectory() ? pathsUnder(root, join(folder, entry.name)) : join(folder, entry.name),
    )
}

export const readFiles = (root: string) =>
  replacing({}, pathsUnder(root), (path) => readFile(join(root, path)))

/** Reads the disk and the repository, never through the engine. Objects cannot change, so each is read once. */
export class Observer {
  private readonly objects = new Map<string, string>()
  private readonly trees = new Map<string, Files>()
  private readonly bases = new Map<string, string>()
  private borrowed = ''

  constructor(
    private readonly world: World,
    private readonly repository: string,
  ) {}

  git(cwd: string, args: string[], input?: string): string {
    const env = {
      ...this.world.env,
      GIT_OPTIONAL_LOCKS: '0',
      GIT_ALTERNATE_OBJECT_DIRECTORIES: this.borrowed,
    }
    return execFileSync(GIT, args, {
      cwd,
      env,
      input,
      encoding: 'latin1',
      stdio: 'pipe',
      maxBuffer: Infinity,
    })
  }

  /** Each ref's object, by its full name. */
  refs(): Record<string, string> {
    return Object.fromEntries(this.rows(['for-each-ref', '--format=%(refname) %(objectname)']))
  }

  /** Fails if an object that a ref needs is missing. */
  linesUnderRefs(): Set<string> {
    const ids = this.rows(['rev-list', '--objects', '--all']).map(([id = '']) => id)
    this.load(ids)
    return new Set(ids.flatMap((id) => linesIn(this.objects.get(id) ?? '')))
  }

  tree(id: string): Files {
    const tree =
      this.trees.get(id) ??
      this.filesOf(this.rows(['ls-tree', '-r', '--format=%(path) %(objectmode) %(objectname)', id]))
    this.trees.set(id, tree)
    return tree
  }

  /** A tree of a task's review. Its objects lie in the data folder, where nothing else here may find them. */
  reviewed(taskId: string, id: string): Files {
    this.borrowed = join(this.world.data, 'tasks', taskId, 'objects')
    const tree = this.tree(id)
    this.borrowed = ''
    return tree
  }

  mergeBase(a: string, b: string): string {
    if (a === b) return a
    const base = this.bases.get(a + b) ?? this.git(this.repository, ['merge-base', a, b]).trim()
    this.bases.set(a + b, base)
    return base
  }

  checkout(root: string, main: string): Checkout {
    const rows = this.rows(
      ['status', '--porcelain=v2', '--branch', '--ignored', '--no-renames', '-uall'],
      root,
    )
    const header = (name: string) => rows.find((row) => row[1] === name)?.[2] ?? ''
    const head = this.tree(header('branch.oid'))
    const staged = rows.filter(([kind, sides]) => kind === '1' && !sides?.startsWith('.'))
    const stagedFiles = this.filesOf(
      staged.filter((row) => Number(row[4])).map((row) => [row[8], row[4], row[7]]),
    )
    return {
      status: 'live',
      files: readFiles(root),
      ignored: rows.flatMap(([kind, path = '']) => (kind === '!' ? path : [])),
      index: replacing(
        head,
        staged.map((row) => row[8] ?? ''),
        (path) => stagedFiles[path],
      ),
      head,
      base: this.tree(this.mergeBase(main, header('branch.oid'))),
      isOnMain: header('branch.head') === 'main',
    }
  }

  private rows(args: string[], cwd = this.repository): string[][] {
    return this.git(cwd, args)
      .split('\n')
      .filter(Boolean)
      .map((row) => row.split(' '))
  }

  private filesOf(entries: (string | undefined)[][]): Files {
    this.load(entries.map(([, , id = '']) => id))
    return Object.fromEntries(
      entries.map(([path, mode = '', id = '']) => [
        path,
        { bytes: this.objects.get(id), mode: mode === '120000' ? LINK : parseInt(mode.slice(3), 8) },
      ]),
    )
  }

  private load(ids: string[]): void {
    const wanted = ids.filter((id) => !this.objects.has(id))
    if (wanted.length === 0) return
    const output = this.git(this.repository, ['cat-file', '--batch=%(objectsize)'], `${wanted.join('\n')}\n`)
    let offset = 0
    for (const id of wanted) {
      const start = output.indexOf('\n', offset) + 1
      const size = Number(output.slice(offset, start))
      if (Number.isNaN(size)) throw new Error(`The object ${id} is missing.`)
      this.objects.set(id, output.slice(start, start + size))
      offset = start + size + 1
    }
  }
}
