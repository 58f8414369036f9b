import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import { KiB } from '@shared/limits'
import type { Reading } from '../signals'
import { fieldsOf, listOf, stringOf, timeOf } from '../transcript'
import type { Json } from '../transcript'

const TAIL_BYTES = 512 * KiB
const AT_REST: Reading = { activity: 'idle' }
const BUSY: Reading = { activity: 'busy' }
const DONE: Reading = { activity: 'idle', outcome: 'done' }

function lastLines(path: string): string[] {
  const fd = openSync(path, 'r')
  try {
    const { size } = fstatSync(fd)
    const tail = Buffer.allocUnsafe(Math.min(size, TAIL_BYTES))
    return tail.toString('utf8', 0, readSync(fd, tail, 0, tail.length, size - tail.length)).split('\n')
  } finally {
    closeSync(fd)
  }
}

function* newestFirst(path: string): Generator<Json> {
  for (const line of lastLines(path).reverse()) {
    try {
      if (line) yield fieldsOf(JSON.parse(line))
    } catch {
      // The first line is cut, and the last may be half written.
    }
  }
}

/** What one event says of the main turn. `isOpen` is false for one whose end has already been seen. */
function readingOf(type: unknown, data: Json, isOpen: boolean): Reading | undefined {
  switch (type) {
    case 'session.start':
    case 'session.resume':
      return AT_REST
    case 'abort':
      return { activity: 'idle', outcome: 'interrupted' }
    case 'session.error':
      return { activity: 'idle', outcome: 'failed', detail: stringOf(data.message) }
    case 'hook.start':
      if (data.hookType === 'agentStop') return DONE
      return data.hookType === 'userPromptSubmitted' && isOpen ? BUSY : undefined
    case 'session.compaction_start':
      return isOpen ? BUSY : undefined
    case 'assistant.message':
      return listOf(data.toolRequests).length > 0 ? BUSY : DONE
    case 'tool.execution_start':
      return data.toolName === 'ask_user' && isOpen
        ? { activity: 'waiting', detail: stringOf(fieldsOf(data.arguments).message) }
        : undefined
    case 'user.message':
    case 'assistant.turn_start':
      return BUSY
    default:
      return undefined
  }
}

const ENDS = new Set([
  'hook.end',
  'permission.completed',
  'tool.execution_complete',
  'session.compaction_complete',
])

/** What Copilot is doing, from the log of a conversation. Events before `notBefore` are an earlier process's. */
export function readEvents(path: string, notBefore = 0): Reading | undefined {
  const ended = new Set<unknown>()
  try {
    for (const event of newestFirst(path)) {
      if ((timeOf(event.timestamp) ?? Infinity) < notBefore) return AT_REST
      const data = fieldsOf(event.data)
      const subject = data.hookInvocationId ?? data.requestId ?? data.toolCallId
      if (ENDS.has(String(event.type)))
        ended.add(String(event.type).includes('compaction') ? undefined : subject)
      const isOpen = !ended.has(subject)
      if (event.type === 'permission.requested' && isOpen) {
        const command = stringOf(fieldsOf(data.permissionRequest).fullCommandText)
        return { activity: 'waiting', detail: command ? `Approve: ${command}` : 'Approve a tool' }
      }
      const isSubagents = event.agentId ?? data.parentToolCallId
      const reading = isSubagents ? undefined : readingOf(event.type, data, isOpen)
      if (reading) return reading
    }
    return undefined
  } catch {
    // It is written with the first prompt.
    return AT_REST
  }
}
