import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { z } from 'zod'
import { MusterError, messageOf } from '@shared/errors'
import { readJson, replaceFile } from './files'

const ownerSchema = z.object({ pid: z.number(), name: z.string() })

/**
 * Makes this process the data folder's only engine and returns the release.
 * The lock is SQLite's, so the system frees it when the process dies and it is never stale.
 */
export function lockDataFolder(home: string, name: string): () => void {
  const ownerFile = join(home, 'run', 'owner.json')
  const lock = new DatabaseSync(join(home, 'engine.lock'))
  try {
    // Two engines that start together can each block the other for an instant.
    lock.exec('PRAGMA busy_timeout = 300; PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
  } catch (error) {
    lock.close()
    if (!messageOf(error).includes('locked')) throw error
    const owner = ownerSchema.safeParse(readJson(ownerFile)).data
    const who = owner ? `${owner.name} (pid ${owner.pid})` : 'another engine'
    throw new MusterError(
      'conflict',
      `${home} is in use by ${who}. Stop it, or set MUSTER_HOME to another folder.`,
    )
  }
  replaceFile(ownerFile, JSON.stringify({ pid: process.pid, name }))
  return () => lock.close()
}
