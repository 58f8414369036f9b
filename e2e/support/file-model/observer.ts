import { execFileSync } from 'node:child_process'
import { lstatSync, readFileSync, readdirSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'
import which from 'which'
import type { World } from '../world'
import { Commit } from './commit'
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

function pathsUnder(root: string, skipped: RegExp, folder = ''): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter(({ name }) => !skipped.test(name))
    .flatMap((entry) =>
      entry.isDirectory() ? pathsUnder(root, skipped, join(folder, entry.name)) : join(folder, entry.name),
    )
}

export const readFiles = (root: string, skipped = /^\.git$/) =>
  replacing({}, pathsUnder(root, skipped), (path) => readFile(join(root, path)))

/** Reads the disk and the repositories, never through the engine. Objects cannot change, so each is read once. */
export class Observer {
  private readonly objects = new Map<string, string>()
  private readonly commits = new Map<string, Commit>()
  private onOrigin = { refs: '', lines: new Set<string>() }
  private borrowed = ''

  constructor(
    private readonly world: World,
    private readonly repository: string,
    private readonly origin: string,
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
  linesUnderRefs(cwd = this.repository): Set<string> {
    const ids = this.rows(['rev-list', '--objects', '--all'], cwd).map(([id = '']) => id)
    this.load(ids, cwd)
    return new Set(ids.flatMap((id) => linesIn(this.object(id))))
  }

  /** Its refs are never packed, so it takes no process to see that none has moved. */
  readOrigin(): { main: Commit; lines: Set<string> } {
    const files = readFiles(join(this.origin, 'refs'), /\.lock$/)
    const refs = JSON.stringify(files)
    if (refs !== this.onOrigin.refs) this.onOrigin = { refs, lines: this.linesUnderRefs(this.origin) }
    return { main: this.commit(files['heads/main']?.bytes.trim() ?? ''), lines: this.onOrigin.lines }
  }

  commit(id: string): Commit {
    const named = (field: string) =>
      Array.from(this.object(id).matchAll(new RegExp(`^${field} (\\w+)$`, 'gm')), ([, one = '']) => one)
    const commit =
      this.commits.get(id) ??
      new Commit(
        this.tree(named('tree')[0] ?? ''),
        named('parent').map((parent) => this.commit(parent)),
        id,
      )
    this.commits.set(id, commit)
    return commit
  }

  /** A tree of a task's review. Its objects lie in the data folder, where nothing else here may find them. */
  reviewed(taskId: string, id: string): Files {
    this.borrowed = join(this.world.data, 'tasks', taskId, 'objects')
    const tree = this.tree(`${id}^{tree}`)
    this.borrowed = ''
    return tree
  }

  /** `isFollower`: the engine may at any time be preparing a move that it will find it cannot make. */
  checkout(root: string, isFollower: boolean): Omit<Checkout, 'base' | 'on' | 'follows'> {
    const rows = this.rows(
      ['status', '--porcelain=v2', '--branch', '--ignored', '--no-renames', '-uall'],
      root,
    )
    const header = (name: string) => rows.find((row) => row[1] === name)?.[2] ?? ''
    const head = this.commit(header('branch.oid'))
    const staged = rows.filter(([kind, sides]) => kind === '1' && !sides?.startsWith('.'))
    const stagedFiles = this.filesOf(
      staged.filter((row) => Number(row[4])).map((row) => [row[8] ?? '', row[4] ?? '', row[7] ?? '']),
    )
    const files = readFiles(root, isFollower ? /^\.(git$|muster-)/ : undefined)
    return {
      status: 'live',
      files,
      ignored: rows.flatMap(([kind, path = '']) => (kind === '!' && files[path] ? path : [])),
      index: replacing(
        head.files,
        staged.map((row) => row[8] ?? ''),
        (path) => stagedFiles[path],
      ),
      head,
      branch: header('branch.head'),
    }
  }

  private rows(args: string[], cwd = this.repository): string[][] {
    return this.git(cwd, args)
      .split('\n')
      .filter(Boolean)
      .map((row) => row.split(' '))
  }

  private tree(id: string, folder = ''): Files {
    const entries = Array.from(
      this.object(id).matchAll(/(\d+) ([^\0]+)\0(.{20})/gs),
      ([, mode = '', name, hash = '']) => [folder + name, mode, Buffer.from(hash, 'latin1').toString('hex')],
    )
    return this.filesOf(entries)
  }

  private filesOf(entries: string[][]): Files {
    this.load(entries.map(([, , id = '']) => id))
    return Object.fromEntries(
      entries.flatMap(([path, mode = '', id = '']) =>
        mode === '40000'
          ? Object.entries(this.tree(id, `${path}/`))
          : [[path, { bytes: this.object(id), mode: mode === '120000' ? LINK : parseInt(mode.slice(3), 8) }]],
      ),
    )
  }

  private object(id: string): string {
    this.load([id])
    return this.objects.get(id) ?? ''
  }

  private load(ids: string[], cwd = this.repository): void {
    const wanted = ids.filter((id) => !this.objects.has(id))
    if (wanted.length === 0) return
    const output = this.git(cwd, ['cat-file', '--batch=%(objectsize)'], `${wanted.join('\n')}\n`)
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
