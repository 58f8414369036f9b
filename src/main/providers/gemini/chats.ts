import { closeSync, openSync, readSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import type { Environment } from '../../processes/environment'
import { isFolder, readJson } from '../../store/files'
import { userHome } from '../user-home'
import { foldedWorkingFolder } from '../working-folder'

const HEADER_BYTES = 200

export const configFolder = (env: Environment): string =>
  join(env.GEMINI_CLI_HOME || userHome(env), '.gemini')

const list = (folder: string): string[] => (isFolder(folder) ? readdirSync(folder) : [])
const isFileOf = (id: string, name: string): boolean => name.includes(`-${id.slice(0, 8)}.json`)

export function isStored(id: string, env: Environment): boolean {
  const projects = join(configFolder(env), 'tmp')
  return list(projects).some((slug) => list(join(projects, slug, 'chats')).some((name) => isFileOf(id, name)))
}

function idIn(path: string): string | undefined {
  const fd = openSync(path, 'r')
  try {
    const header = Buffer.alloc(HEADER_BYTES)
    return /"sessionId":\s*"([\w-]+)"/.exec(header.toString('utf8', 0, readSync(fd, header)))?.[1]
  } finally {
    closeSync(fd)
  }
}

/**
 * `/clear` starts a new conversation without reporting it. If a turn wrote to exactly one other file, that
 * is the new one.
 */
export function conversationWrittenSince(
  since: number,
  known: string | undefined,
  cwd: string,
  env: Environment,
): string | undefined {
  const index = z.object({ projects: z.record(z.string(), z.string()) })
  const projects = index.safeParse(readJson(join(configFolder(env), 'projects.json'))).data?.projects
  const slug = projects?.[foldedWorkingFolder(cwd)]
  if (!slug) return undefined
  const chats = join(configFolder(env), 'tmp', slug, 'chats')
  const written = list(chats).filter(
    (name) => name.endsWith('.jsonl') && statSync(join(chats, name)).mtimeMs >= since,
  )
  const [only] = written
  return only && written.length === 1 && !(known && isFileOf(known, only))
    ? idIn(join(chats, only))
    : undefined
}
