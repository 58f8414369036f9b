import { randomUUID } from 'node:crypto'
import { writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { moveFile } from '../../store/files'
import type { Branching, StoredMessage } from '../chat'
import { ClaudeMessages } from './messages'
import { presentBranch } from './stored'
import type { StoredRecord } from './stored'

const anchorOf = ({ type, uuid, attachment }: StoredRecord): string | undefined =>
  type === 'user' ? uuid : attachment?.source_uuid

/** A typed `/compact` is written after what it has done. */
function startOf(records: StoredRecord[], index: number): number {
  if (!JSON.stringify(records[index]).includes('<command-name>/compact<')) return index
  const before = records.findLastIndex(
    ({ type, subtype }, at) => at < index && (type === 'assistant' || subtype === 'compact_boundary'),
  )
  return records[before]?.type === 'system' ? before : index
}

/**
 * A transcript only grows, so its beginning is the conversation as it was. Claude Code's own ways to go back
 * either change the original, or store nothing until the next prompt and so fail a switch to its terminal.
 */
export function claudeBranching(transcript: () => string | undefined): Branching {
  const read = async (path = transcript()): Promise<StoredRecord[]> => (path ? presentBranch(path) : [])
  return {
    async messages() {
      const reader = new ClaudeMessages(true)
      return (await read()).flatMap((record): StoredMessage[] => {
        const anchor = anchorOf(record)
        const said = reader.read(record).find((event) => event.type === 'user')
        return anchor ? [{ anchor, text: said?.text ?? anchor }] : []
      })
    },

    async branchBefore(anchor) {
      const source = transcript()
      const records = await read(source)
      const index = records.findIndex((record) => anchorOf(record) === anchor)
      if (!source || index < 0) throw new Error('Claude Code no longer has that message.')
      const kept = records.slice(0, startOf(records, index))
      if (!kept.some(({ type }) => type === 'user')) return undefined
      const sessionId = randomUUID()
      const path = join(dirname(source), `${sessionId}.jsonl`)
      const lines = kept.map((record) => `${JSON.stringify({ ...record, sessionId })}\n`)
      await writeFile(`${path}.part`, lines, { mode: 0o600, flush: true })
      moveFile(`${path}.part`, path)
      return sessionId
    },
  }
}
