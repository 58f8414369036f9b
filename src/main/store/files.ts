import { randomUUID } from 'node:crypto'
import * as fs from 'node:fs'
import { dirname } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js'
import { parse } from 'jsonc-parser'
import type { ParseError } from 'jsonc-parser'
import { codeOf } from '@shared/errors'
import { LIMITS } from '@shared/limits'

const MOVE_RETRY_DELAYS_MS = [5, 20, 75, 200]
const REMOVE_RETRY_DELAYS_MS = [100, 200, 400, 800]

/** Windows refuses to move or delete what another program has open, and says so in these ways. */
export const isLocked = (error: unknown): boolean =>
  process.platform === 'win32' && ['EBUSY', 'EPERM', 'EACCES', 'ENOTEMPTY'].includes(String(codeOf(error)))

/** Waits out a virus scanner or an indexer, which opens each new file for a moment. */
export function moveFile(from: fs.PathLike, to: fs.PathLike): void {
  for (const ms of MOVE_RETRY_DELAYS_MS) {
    try {
      return fs.renameSync(from, to)
    } catch (error) {
      if (!isLocked(error)) throw error
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms)
    }
  }
  fs.renameSync(from, to)
}

/** Replaces a small file in one step, through a symbolic link and keeping its mode. */
export function replaceFile(path: string, content: string | Uint8Array, newFileMode = 0o600): void {
  const existing = fs.statSync(path, { throwIfNoEntry: false })
  const target = existing ? fs.realpathSync(path) : path
  const temporary = `${target}.${randomUUID().slice(0, 8)}.tmp`
  fs.mkdirSync(dirname(target), { recursive: true })
  try {
    fs.writeFileSync(temporary, content, { mode: existing?.mode ?? newFileMode })
    moveFile(temporary, target)
  } finally {
    fs.rmSync(temporary, { force: true })
  }
}

/** The content of a JSON file, or nothing if it is absent or half written. */
export function readJson(path: string): unknown {
  try {
    return parseJsonc(path)
  } catch {
    return undefined
  }
}

function parseJsonc(path: string): unknown {
  // A repository can put a pipe or a link to a device where a config file is expected.
  const stats = fs.statSync(path)
  if (!stats.isFile() || stats.size > LIMITS.messageBytes) return undefined
  const errors: ParseError[] = []
  const value: unknown = parse(legacyHookDecode(fs.readFileSync(path)), errors, {
    allowTrailingComma: true,
  })
  return errors.length === 0 ? value : undefined
}

export function isFolder(path: string): boolean {
  try {
    return fs.statSync(path).isDirectory()
  } catch {
    return false
  }
}

async function makeWritable(folder: Buffer): Promise<void> {
  await fs.promises.chmod(folder, 0o700)
  for (const entry of await fs.promises.readdir(folder, { withFileTypes: true, encoding: 'buffer' }))
    if (entry.isDirectory())
      // One that has gone meanwhile is no obstacle.
      await makeWritable(Buffer.concat([folder, Buffer.from('/'), entry.name])).catch(() => undefined)
}

/** Read-only folders inside it, such as a Go module cache, go too. It follows no link. */
export async function removeFolder(path: string): Promise<void> {
  // Node's own retries multiply at each level of the folder.
  const remove = async ([ms, ...later] = REMOVE_RETRY_DELAYS_MS): Promise<void> =>
    fs.promises.rm(path, { recursive: true, force: true }).catch(async (error: unknown) => {
      const mayPass = isLocked(error) || ['EBUSY', 'ENOTEMPTY', 'EMFILE'].includes(String(codeOf(error)))
      if (ms === undefined || !mayPass) throw error
      await delay(ms)
      return remove(later)
    })
  try {
    await remove()
  } catch (error) {
    if (codeOf(error) !== 'EACCES' || !fs.lstatSync(path).isDirectory()) throw error
    await makeWritable(Buffer.from(path))
    await remove()
  }
}

/** Where a damaged file is moved to. Nothing ever writes there. */
export const asideOf = (path: string): string =>
  `${path}.damaged-${new Date().toISOString().replace(/[:.]/g, '-')}`
