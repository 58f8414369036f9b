// Putting prepared files into a checkout, and taking them out again. Both only rename, so they need no room on the
// disk, and taking out can start from wherever putting in was cut off.
import * as fs from 'node:fs'
import { setImmediate as breathe } from 'node:timers/promises'
import { MusterError, codeOf } from '@shared/errors'
import { foldersOf, readable, within } from '../../git/raw-path'
import type { RawPath } from '../../git/raw-path'
import { moveFile } from '../../store/files'

const MOVES_AT_A_TIME = 200

export interface Move {
  path: RawPath
  /** The stamp of the file that is there, if one is. */
  old?: string
  /** The stamp of the prepared file. Without it, the path is removed. */
  fresh?: string
}

export type Folder = [path: RawPath, mode: number]

export interface Places {
  root: string
  /** Holds the prepared files under their paths. */
  incoming: string
  /** Takes the displaced ones, by the number of their move. */
  outgoing: string
}

/** Something that git does not hold is where a file should go. */
export class InTheWay extends MusterError {
  constructor(readonly path: string) {
    super('conflict', `${path} is in the way, and would be lost. Nothing was changed.`)
  }
}

function statAt(path: Buffer | string): fs.BigIntStats | undefined {
  try {
    return fs.lstatSync(path, { bigint: true, throwIfNoEntry: false })
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR') return undefined
    throw error
  }
}

/** Changes with any write to a file, and not when it is renamed. A folder has none. */
export function stampAt(path: Buffer | string): string | undefined {
  const stats = statAt(path)
  return stats && !stats.isDirectory()
    ? `${stats.ino} ${stats.size} ${stats.mtimeNs} ${stats.mode}`
    : undefined
}

const isFolderAt = (root: string, path: RawPath): boolean =>
  statAt(within(root, path))?.isDirectory() ?? false

/** What lies behind a link is not in the checkout. */
export const stampIn = (root: string, path: RawPath): string | undefined =>
  foldersOf(path).every((folder) => isFolderAt(root, folder)) ? stampAt(within(root, path)) : undefined

export const childrenOf = (root: string, folder: RawPath): RawPath[] =>
  fs.readdirSync(within(root, folder), 'buffer').map((name) => `${folder}/${name.toString('latin1')}`)

function* everythingAt(root: string, path: RawPath): Generator<RawPath> {
  yield path
  if (isFolderAt(root, path)) for (const child of childrenOf(root, path)) yield* everythingAt(root, child)
}

/**
 * What would have to be destroyed for a new file to be at `path`. Files that are about to leave are known by
 * their stamps, since on some disks two spellings name one file.
 */
export function obstacleTo(
  root: string,
  path: RawPath,
  leaving: Set<string | undefined>,
): RawPath | undefined {
  const blocked = foldersOf(path).find((folder) => !isFolderAt(root, folder))
  for (const there of blocked ? [blocked] : everythingAt(root, path)) {
    const stamp = stampAt(within(root, there))
    if (stamp && !leaving.has(stamp)) return there
  }
  return undefined
}

export function refuseObstacles(root: string, moves: Move[]): void {
  const leaving = new Set(moves.map(({ old }) => old))
  for (const { path, old, fresh } of moves) {
    const obstacle = fresh && !old && obstacleTo(root, path, leaving)
    if (obstacle) throw new InTheWay(readable(obstacle))
  }
}

/** The folders that these moves could remove, outermost first. */
export function foldersAround(root: string, moves: Move[]): Folder[] {
  const folders = new Map<RawPath, number>()
  for (const { path, old } of moves) {
    const holders = foldersOf(path)
    const end = holders.findIndex((folder) => !folders.has(folder) && !isFolderAt(root, folder))
    const found = end >= 0 ? holders.slice(0, end) : [...holders, ...(old ? [] : everythingAt(root, path))]
    for (const folder of found) {
      const stats = folders.has(folder) ? undefined : statAt(within(root, folder))
      if (stats?.isDirectory()) folders.set(folder, Number(stats.mode) & 0o7777)
    }
  }
  return [...folders]
}

/** Makes the folders that are missing. It never goes through a link. */
function makeFolders(root: string, folders: RawPath[], modes: Map<RawPath, number>): boolean {
  for (const folder of folders) {
    const [full, mode] = [within(root, folder), modes.get(folder)]
    if (stampAt(full)) return false
    if (statAt(full)) continue
    fs.mkdirSync(full)
    if (mode) fs.chmodSync(full, mode)
  }
  return true
}

/** Says false, having destroyed nothing, if a file is in the way. */
function place(root: string, path: RawPath, file: Buffer, modes: Map<RawPath, number>): boolean {
  if (obstacleTo(root, path, new Set()) || !makeFolders(root, foldersOf(path), modes)) return false
  if (isFolderAt(root, path))
    for (const folder of [...everythingAt(root, path)].reverse()) fs.rmdirSync(within(root, folder))
  moveFile(file, within(root, path))
  return true
}

/** Removes the folders that the moves have emptied, and makes those that are wanted. */
function tidyFolders(root: string, moves: Move[], wanted: Map<RawPath, number>): void {
  const touched = new Set(moves.flatMap(({ path }) => foldersOf(path)))
  for (const folder of [...touched].sort().reverse()) {
    try {
      if (
        !wanted.has(folder) &&
        foldersOf(folder).every((holder) => isFolderAt(root, holder)) &&
        isFolderAt(root, folder)
      )
        fs.rmdirSync(within(root, folder))
    } catch {
      // It holds something.
    }
  }
  for (const folder of wanted.keys()) makeFolders(root, [...foldersOf(folder), folder], wanted)
}

/** Removals go first, since they can make way. It throws at a file that is no longer as it was seen. */
export async function putIn(
  { root, incoming, outgoing }: Places,
  moves: Move[],
  folders: Folder[],
): Promise<void> {
  const wanted = new Map(folders)
  const numbered = [...moves.entries()].sort(
    ([, a], [, b]) => Number(Boolean(a.fresh)) - Number(Boolean(b.fresh)),
  )
  for (const [count, [number, { path, old, fresh }]] of numbered.entries()) {
    if (count % MOVES_AT_A_TIME === MOVES_AT_A_TIME - 1) await breathe()
    const changed = (): Error =>
      new MusterError('conflict', `${readable(path)} was edited just now, so nothing was changed. Try again.`)
    if (old && stampIn(root, path) !== old) throw changed()
    if (old) moveFile(within(root, path), within(outgoing, String(number)))
    if (fresh && !place(root, path, within(incoming, path), wanted)) throw changed()
  }
  tidyFolders(root, moves, wanted)
}

/** A file that somebody has edited since it was put in, or that `isSettled` names, stays. */
export function takeOut(
  { root, outgoing }: Places,
  moves: Move[],
  folders: Folder[],
  isSettled: (path: RawPath) => boolean = () => false,
): void {
  const wanted = new Map(folders)
  for (const { path, fresh } of moves)
    if (fresh && !isSettled(path) && stampIn(root, path) === fresh) fs.unlinkSync(within(root, path))
  for (const [number, { path }] of moves.entries()) {
    const displaced = within(outgoing, String(number))
    if (!isSettled(path) && stampAt(displaced)) place(root, path, displaced, wanted)
  }
  tidyFolders(root, moves, wanted)
}
