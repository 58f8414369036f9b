import { createReadStream, existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { MiB } from '@shared/limits'
import type { Environment } from '../../processes/environment'
import { LineSplitter } from '../../processes/lines'
import { isFolder, readJson } from '../../store/files'
import { isWithin } from '../../store/paths'
import { maybe, maybeText } from '../actions'
import type { Emit } from '../chat'
import { userHome } from '../user-home'
import { ClaudeMessages } from './messages'
import { configFolder } from './status-file'

const LONGEST_LINE_BYTES = 64 * MiB

/** A conversation is stored from its first prompt on, and resuming one that is not makes Claude Code exit. */
export function transcriptOf(id: string | undefined, env: Environment): string | undefined {
  const projects = join(configFolder(env), 'projects')
  if (!id || !isFolder(projects)) return undefined
  return readdirSync(projects)
    .map((slug) => join(projects, slug, `${id}.jsonl`))
    .find(existsSync)
}

const recordSchema = z.looseObject({
  type: z.string(),
  subtype: maybeText,
  uuid: maybeText,
  parentUuid: z.string().nullish(),
  isSidechain: maybe(z.boolean()),
  attachment: maybe(z.looseObject({ source_uuid: maybeText })),
})
export type StoredRecord = z.infer<typeof recordSchema>

function parseRecord(line: string): StoredRecord | undefined {
  try {
    return recordSchema.parse(JSON.parse(line))
  } catch {
    // A torn line.
    return undefined
  }
}

/** What the conversation consists of, without the turns that Claude Code's own rewind has left behind. */
export async function presentBranch(path: string): Promise<StoredRecord[]> {
  const records: StoredRecord[] = []
  const reader = new ClaudeMessages(true)
  const lines = new LineSplitter(LONGEST_LINE_BYTES, (line) => {
    const record = parseRecord(line)
    if (!record || record.isSidechain || !(record.uuid ?? record.type === 'content-replacement')) return
    if (record.type === 'user' && reader.read(record).some(({ type }) => type === 'user')) {
      const parent = records.findLastIndex(({ uuid }) => uuid === record.parentUuid)
      if (parent >= 0 || record.parentUuid === null) dropPromptsAfter(records, parent)
    }
    records.push(record)
  })
  for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) lines.push(chunk)
  return records
}

/** Parallel tool calls branch too, but only a rewind leaves a prompt behind. */
function dropPromptsAfter(records: StoredRecord[], parent: number): void {
  const reader = new ClaudeMessages(true)
  if (records.slice(parent + 1).some((record) => reader.read(record).some(({ type }) => type === 'user')))
    records.length = parent + 1
}

export async function replayTranscript(path: string, replay: Emit): Promise<void> {
  const messages = new ClaudeMessages(true)
  for (const record of await presentBranch(path)) messages.read(record).forEach(replay)
}

const trustSchema = z.object({
  projects: z.record(z.string(), z.object({ hasTrustDialogAccepted: maybe(z.boolean()) })),
})

/** Whether the user has told Claude Code that they trust this folder, or one above it. */
export function trustsFolder(path: string, env: Environment): boolean {
  const file = join(env.CLAUDE_CONFIG_DIR || userHome(env), '.claude.json')
  return Object.entries(trustSchema.safeParse(readJson(file)).data?.projects ?? {}).some(
    ([folder, { hasTrustDialogAccepted }]) => hasTrustDialogAccepted && isWithin(folder, path),
  )
}
