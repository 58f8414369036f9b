import { randomUUID } from 'node:crypto'
import * as fs from 'node:fs'
import { dirname } from 'node:path'
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js'
import { parse } from 'jsonc-parser'
import type { ParseError } from 'jsonc-parser'
import { codeOf } from '@shared/errors'
import { LIMITS } from '@shared/limits'

/** Replaces a small file in one step, through a symbolic link and keeping its mode. */
export function replaceFile(path: string, content: string | Uint8Array, newFileMode = 0o600): void {
  const existing = fs.statSync(path, { throwIfNoEntry: false })
  const target = existing ? fs.realpathSync(path) : path
  const temporary = `${target}.${randomUUID().slice(0, 8)}.tmp`
  fs.mkdirSync(dirname(target), { recursive: true })
  try {
    fs.writeFileSync(temporary, content, { mode: existing?.mode ?? newFileMode })
    fs.renameSync(temporary, target)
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
  const remove = (): Promise<void> => fs.promises.rm(path, { recursive: true, force: true, maxRetries: 5 })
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
