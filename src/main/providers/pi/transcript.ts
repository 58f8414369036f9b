import { join } from 'node:path'
import { countOf, fieldsOf, stringOf, timeOf } from '../transcript'
import type { Json, LineFormat, RecordParser, Sink } from '../transcript'
import { userHome } from '../user-home'
import { messageSchema, storedEvents } from './messages'

const BOOKKEEPING = [
  'model_change',
  'thinking_level_change',
  'context_edit',
  'branch_summary',
  'label',
  'custom',
  'custom_message',
]

function parser(sink: Sink): RecordParser {
  function readMessage({ id, message: raw }: Json, at: number | undefined): boolean {
    const message = messageSchema.safeParse(raw).data
    if (!message) return false
    for (const event of storedEvents(message)) sink.say(event, at)
    if (message.stopReason === 'error')
      sink.say({ type: 'notice', text: message.errorMessage ?? 'The turn failed.', isError: true }, at)
    const { usage, model } = fieldsOf(raw)
    if (!usage || !at) return true
    const { input, output, cacheRead, cacheWrite, cost } = fieldsOf(usage)
    const tokens = {
      input: countOf(input) + countOf(cacheRead) + countOf(cacheWrite),
      cached: countOf(cacheRead),
      output: countOf(output),
    }
    // An id is unique only within a file, and a fork copies it with its time.
    sink.spend({
      key: `${stringOf(id)} ${at}`,
      at,
      model: stringOf(model) ?? '',
      ...tokens,
      costUsd: countOf(fieldsOf(cost).total),
    })
    return true
  }

  return {
    read(record) {
      const at = timeOf(record.timestamp)
      if (record.type === 'message') return readMessage(record, at)
      if (record.type === 'session') sink.about({ id: stringOf(record.id), cwd: stringOf(record.cwd) })
      else if (record.type === 'session_info') sink.about({ ownTitle: stringOf(record.name) })
      else if (record.type === 'compaction')
        sink.say({ type: 'notice', text: 'The conversation was compacted.' }, at)
      else return BOOKKEEPING.includes(stringOf(record.type) ?? '')
      return true
    },
  }
}

export const piTranscripts: LineFormat = {
  kind: 'lines',
  home: (env) => env.PI_CODING_AGENT_DIR || join(userHome(env), '.pi', 'agent'),
  envFor: (home) => ({ PI_CODING_AGENT_DIR: home }),
  forks: ['terminal', 'chat'],
  roots: ['sessions'],
  rootVariable: 'PI_CODING_AGENT_SESSION_DIR',
  depth: 1,
  identify(path) {
    const id = /_([^/_]+)\.jsonl$/.exec(path)?.[1]
    return id ? { idStart: id } : undefined
  },
  parser,
}
