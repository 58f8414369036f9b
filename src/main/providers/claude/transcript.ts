import { existsSync, readdirSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { RuntimeState } from '@shared/transcripts'
import type { ProcessSystem } from '../../processes/system'
import { isFolder, readJson } from '../../store/files'
import { textOf } from '../actions'
import { countOf, fieldsOf, stringOf, timeOf } from '../transcript'
import type { Json, LineFormat, RecordParser, Sink } from '../transcript'
import { withEarlyReplyInPlace } from './early-reply'
import { ClaudeMessages } from './messages'
import { configFolder } from './status-file'
import { Totals } from './totals'

const REWRITE_MS = 20
const BOOKKEEPING =
  /^(attachment|progress|summary|tag|mode|permission-mode|last-prompt|queue-operation|call-started|declined-call|tools-used|(file-history|api-request|atis|agent|worktree|pr)(-.*)?)$/

function parser(sink: Sink, memory: Json, path: string): RecordParser {
  const totals = new Totals(memory, basename(path, '.jsonl'))
  const messages = new ClaudeMessages(true)

  function readMessage(record: Json, at: number | undefined): void {
    const { id, model, usage, content } = fieldsOf(record.message)
    // The folder that it was started in, wherever its tools have gone since.
    if (!memory.hasCwd && stringOf(record.cwd)) sink.about({ cwd: (memory.hasCwd = stringOf(record.cwd)) })
    if (record.isApiErrorMessage)
      return sink.say({ type: 'notice', text: textOf(content), isError: true }, at)
    for (const event of messages.read(record)) sink.say(event, at)
    if (!usage || !at) return
    const counts = fieldsOf(usage)
    const cached = countOf(counts.cache_read_input_tokens)
    const input = countOf(counts.input_tokens) + countOf(counts.cache_creation_input_tokens) + cached
    // Each block of a message is a line that repeats its usage, and a fork copies the lines.
    const call = {
      key: stringOf(id) ?? String(record.uuid),
      at,
      model: stringOf(model) ?? '',
      input,
      cached,
      output: countOf(counts.output_tokens),
    }
    sink.spend(call)
    totals.noteCall(record, call)
  }

  function read(record: Json): boolean {
    const { type } = record
    const at = timeOf(record.timestamp)
    memory.at = at ?? memory.at
    const isSteered = fieldsOf(record.attachment).type === 'queued_command'
    if (type === 'user' || type === 'assistant' || isSteered) readMessage(record, at)
    else if (type === 'ai-title') sink.about({ title: stringOf(record.aiTitle) })
    else if (type === 'custom-title') sink.about({ ownTitle: stringOf(record.customTitle) })
    else if (type === 'cost-state') sink.total?.(totals.read(record, timeOf(memory.at)))
    else if (type !== 'system') return BOOKKEEPING.test(stringOf(type) ?? '')
    else if (record.subtype === 'compact_boundary')
      sink.say({ type: 'notice', text: 'The conversation was compacted.' }, at)
    return true
  }

  return withEarlyReplyInPlace(read, memory)
}

/** A status file outlives a kill, so it counts only while its process is the one that wrote it. */
async function heldBy(file: string, system: ProcessSystem): Promise<{ id: string; state: RuntimeState }[]> {
  // It is rewritten in place, and is empty for an instant.
  let content = readJson(file)
  for (let tries = 0; tries < 10 && !content && existsSync(file); tries++)
    content = await delay(REWRITE_MS).then(() => readJson(file))
  const { pid, sessionId: id, procStart, status } = fieldsOf(content)
  const process = countOf(pid) > 0 ? await system.find(countOf(pid)) : undefined
  if (!process || typeof id !== 'string') return []
  const isSame =
    system.platform === 'linux'
      ? Number(procStart) === process.start
      : process.start <= (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0)
  return isSame ? [{ id, state: status === 'busy' || status === 'waiting' ? status : 'idle' }] : []
}

export const claudeTranscripts: LineFormat = {
  kind: 'lines',
  home: (env) => configFolder(env),
  envFor: (home) => ({ CLAUDE_CONFIG_DIR: home }),
  forks: ['terminal', 'chat'],
  roots: ['projects'],
  depth: 5,
  identify(path) {
    const [, parentId, id] = /^[^/]+\/(?:([^/]+)\/subagents\/(?:.+\/)?)?([^/]+)\.jsonl$/.exec(path) ?? []
    return id ? { idStart: id, parentId } : undefined
  },
  parser,
  ignores: (line) => line.startsWith('{"type":"api-request') || line.startsWith('{"type":"file-history'),
  receipts: {
    folder: (home) => join(home, 'sessions'),
    async read(folder, system) {
      const names = isFolder(folder) ? readdirSync(folder).filter((name) => /^\d+\.json$/.test(name)) : []
      const held = (await Promise.all(names.map((name) => heldBy(join(folder, name), system)))).flat()
      return { held, isHolding: held.length > 0 }
    },
    areComplete: true,
  },
}
