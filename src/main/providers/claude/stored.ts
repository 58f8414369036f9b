import { createReadStream, existsSync, readdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, sep } from 'node:path'
import { z } from 'zod'
import { LIMITS } from '@shared/limits'
import type { Environment } from '../../processes/environment'
import { LineSplitter } from '../../processes/lines'
import { isFolder, readJson } from '../../store/files'
import { maybe } from '../actions'
import type { Emit } from '../chat'
import { ClaudeMessages } from './messages'
import { configFolder } from './status-file'

/** A conversation is stored from its first prompt on, and resuming one that is not makes Claude Code exit. */
export function transcriptOf(id: string | undefined, env: Environment): string | undefined {
  const projects = join(configFolder(env), 'projects')
  if (!id || !isFolder(projects)) return undefined
  return readdirSync(projects)
    .map((slug) => join(projects, slug, `${id}.jsonl`))
    .find(existsSync)
}

export async function replayTranscript(path: string, replay: Emit): Promise<void> {
  const messages = new ClaudeMessages(true)
  const lines = new LineSplitter(LIMITS.messageBytes, (line) => {
    try {
      messages.read(JSON.parse(line)).forEach(replay)
    } catch {
      // A torn line.
    }
  })
  for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) lines.push(chunk)
}

const trustSchema = z.object({
  projects: z.record(z.string(), z.object({ hasTrustDialogAccepted: maybe(z.boolean()) })),
})

/** Whether the user has told Claude Code that they trust this folder, or one above it. */
export function trustsFolder(path: string, env: Environment): boolean {
  const file = join(env.CLAUDE_CONFIG_DIR || env.HOME || homedir(), '.claude.json')
  return Object.entries(trustSchema.safeParse(readJson(file)).data?.projects ?? {}).some(
    ([folder, { hasTrustDialogAccepted }]) =>
      hasTrustDialogAccepted && (path + sep).startsWith(join(folder, sep)),
  )
}
