// The exact way back from one change of files. Its folder holds each file as it was (`before/`) and as the change
// left it (`after/`), byte for byte and outside git, so that no filter, line-end rule or ref comes into it.
import { constants, existsSync } from 'node:fs'
import * as fs from 'node:fs/promises'
import { join } from 'node:path'
import { MusterError } from '@shared/errors'
import { mergeLines } from '@shared/merge-lines'
import { foldersOf, readable, within } from '../../git/raw-path'
import type { RawPath } from '../../git/raw-path'
import { makeLink } from '../../store/links'
import { foldersAround, refuseObstacles, stampAt, stampIn } from './moves'
import type { Folder, Move } from './moves'
import type { Stage } from './stage'
import type { Prepared } from './stage-tree'

const MANIFEST = 'manifest.json'

interface Manifest {
  paths: RawPath[]
  folders: Folder[]
}

interface File {
  isLink: boolean
  mode: number
  bytes: Buffer
}

async function read(path: Buffer): Promise<File | undefined> {
  if (!stampAt(path)) return undefined
  const stats = await fs.lstat(path)
  const isLink = stats.isSymbolicLink()
  // A pipe or a socket has no content, and equals no file.
  if (!isLink && !stats.isFile()) return { isLink: true, mode: -1, bytes: Buffer.alloc(0) }
  return {
    isLink,
    mode: stats.mode & 0o7777,
    bytes: await (isLink ? fs.readlink(path, 'buffer') : fs.readFile(path)),
  }
}

async function copy(from: Buffer, to: Buffer): Promise<void> {
  if ((await fs.lstat(from)).isSymbolicLink()) await makeLink(await fs.readlink(from, 'buffer'), to)
  else await fs.copyFile(from, to, constants.COPYFILE_FICLONE)
}

const isSame = (a: File | undefined, b: File | undefined): boolean =>
  a && b ? a.isLink === b.isLink && a.mode === b.mode && a.bytes.equals(b.bytes) : a === b

export const hasWayBack = (folder: string): boolean => existsSync(join(folder, MANIFEST))

export async function saveWayBack(folder: string, { root, incoming }: Stage, moves: Move[]): Promise<void> {
  for (const side of ['before', 'after']) await fs.mkdir(join(folder, side), { recursive: true, mode: 0o700 })
  for (const [number, { path, old, fresh }] of moves.entries()) {
    if (old) await copy(within(root, path), within(folder, `before/${number}`))
    if (fresh) await copy(within(incoming, path), within(folder, `after/${number}`))
  }
  const manifest: Manifest = { paths: moves.map(({ path }) => path), folders: foldersAround(root, moves) }
  await fs.writeFile(join(folder, MANIFEST), JSON.stringify(manifest), { flush: true })
}

/** The file as it was, with what has been done to it since. False if both cannot be had. */
function undone(
  before: File | undefined,
  after: File | undefined,
  now: File | undefined,
): File | undefined | false {
  if (isSame(now, after)) return before
  if (isSame(now, before)) return now
  if (!before || !after || !now || before.isLink || after.isLink || now.isLink) return false
  const text = ({ bytes }: File): string => bytes.toString('latin1')
  const merged = mergeLines(text(after), text(before), text(now))
  const mode = now.mode === after.mode ? before.mode : now.mode
  return merged !== undefined && { isLink: false, mode, bytes: Buffer.from(merged, 'latin1') }
}

/** Prepares the way back for the paths that `isWanted`. It keeps later edits, or refuses, and deletes no ignored file. */
export async function stageWayBack(
  folder: string,
  stage: Stage,
  isWanted: (path: RawPath) => boolean,
  findIgnored: (paths: RawPath[]) => Promise<Set<RawPath>>,
): Promise<Prepared & { spared: RawPath[] }> {
  const { root, incoming } = stage
  const { paths, folders } = JSON.parse(await fs.readFile(join(folder, MANIFEST), 'utf8')) as Manifest
  const kept = (side: string, number: number): Buffer => within(folder, `${side}/${number}`)
  // Where case does not count, a file that was renamed in that alone still answers to its old name.
  const placed = new Set(paths.map((path, number) => stampAt(kept('after', number)) && stampIn(root, path)))
  const created = paths.filter(
    (path, number) => isWanted(path) && !stampAt(kept('before', number)) && stampIn(root, path),
  )
  const spared = await findIgnored(created)
  const moves: Move[] = []
  stage.makeRoom()
  for (const [number, path] of paths.entries()) {
    if (!isWanted(path) || spared.has(path)) continue
    const [before, after] = [await read(kept('before', number)), await read(kept('after', number))]
    const stamp = stampIn(root, path)
    const old = after || !placed.has(stamp) ? stamp : undefined
    const now = old ? await read(within(root, path)) : undefined
    const wanted = undone(before, after, now)
    if (wanted === false)
      throw new MusterError(
        'conflict',
        `${readable(path)} has changed since, in a way that undoing would lose, so nothing was undone. The earlier files are under Checkpoints.`,
      )
    if (isSame(wanted, now)) continue
    const file = within(incoming, path)
    if (wanted) {
      await fs.mkdir(within(incoming, foldersOf(path).at(-1) ?? ''), { recursive: true })
      if (wanted.isLink) await makeLink(wanted.bytes, file)
      else await fs.writeFile(file, wanted.bytes).then(() => fs.chmod(file, wanted.mode))
    }
    moves.push({ path, old, fresh: wanted && stampAt(file) })
  }
  refuseObstacles(root, moves)
  return { moves, folders: folders.filter(([path]) => isWanted(path)), spared: [...spared] }
}
