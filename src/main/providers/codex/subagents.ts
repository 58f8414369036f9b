import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import { z } from 'zod'
import { KiB } from '@shared/limits'
import { hookSchema, hookSignals } from '../hook-events'
import type { HookReader } from '../provider'
import type { AgentSignal } from '../signals'

const CHECK_EVERY_MS = 500
const TAIL_BYTES = 64 * KiB

const turnRecordSchema = z.object({
  type: z.literal('event_msg'),
  payload: z.object({ type: z.enum(['task_started', 'task_complete', 'turn_aborted']) }),
})

function readTail(path: string): string {
  const fd = openSync(path, 'r')
  try {
    const buffer = Buffer.alloc(TAIL_BYTES)
    return buffer.toString(
      'utf8',
      0,
      readSync(fd, buffer, { position: Math.max(0, fstatSync(fd).size - TAIL_BYTES) }),
    )
  } finally {
    closeSync(fd)
  }
}

/** Whether the last turn in a transcript has its closing record. */
function hasTurnEnded(transcript: string): boolean {
  try {
    const lines = readTail(transcript).split('\n').slice(1, -1)
    const records = lines.flatMap((line) => turnRecordSchema.safeParse(JSON.parse(line)).data ?? [])
    return (records.at(-1)?.payload.type ?? 'task_started') !== 'task_started'
  } catch {
    return false
  }
}

/** Codex's hooks, plus the one thing they miss: no hook fires when a subagent fails or is closed. */
export function readCodexHooks(report: (signal: AgentSignal) => void): HookReader {
  const running = new Map<string, NodeJS.Timeout>()

  function finish(id: string): void {
    clearInterval(running.get(id))
    running.delete(id)
    report({ type: 'subagent', id, isRunning: false })
  }

  return {
    read(payload) {
      hookSignals(payload).forEach(report)
      const {
        agent_id: id,
        hook_event_name: event,
        transcript_path: transcript,
      } = hookSchema.safeParse(payload).data ?? {}
      if (id && event === 'SubagentStop') finish(id)
      // A subagent that is given more work gets a prompt, but no second start.
      const isStart = event === 'SubagentStart' || event === 'UserPromptSubmit'
      if (!id || !isStart || running.has(id) || !transcript?.includes(id)) return
      report({ type: 'subagent', id, isRunning: true })
      running.set(
        id,
        setInterval(() => hasTurnEnded(transcript) && finish(id), CHECK_EVERY_MS),
      )
    },
    close: () => running.forEach((timer) => clearInterval(timer)),
  }
}
