import { z } from 'zod'
import type { Outcome } from '@shared/model'
import { readingFrom } from '../signals'
import type { AgentSignal, Reading } from '../signals'

const text = z.string().optional().catch(undefined)
const eventSchema = z.object({
  type: z.string(),
  properties: z.object({
    id: text,
    sessionID: text,
    requestID: text,
    permission: text,
    patterns: z.array(z.string()).optional().catch(undefined),
    questions: z
      .array(z.object({ question: z.string() }))
      .optional()
      .catch(undefined),
    status: z.object({ type: z.string(), message: text }).optional().catch(undefined),
    error: z
      .object({ name: z.string(), data: z.object({ message: text }).optional() })
      .optional()
      .catch(undefined),
    info: z.object({ id: text, parentID: text }).optional().catch(undefined),
    reply: text,
  }),
})

/** Folds the event stream of an OpenCode 1 server, where a session stays "busy" while it waits for the user. */
export class OpenCodeEvents {
  private readonly working = new Map<string, string | undefined>()
  private readonly requests = new Map<string, { session: string; detail: string }>()
  private readonly children = new Set<string>()
  private ending: { outcome?: Outcome; detail?: string } = {}

  read(payload: unknown): AgentSignal[] {
    const event = eventSchema.safeParse(payload).data
    if (!event) return []
    const {
      id = '',
      sessionID: session = '',
      requestID = '',
      status,
      error,
      info,
      permission,
      patterns = [],
      questions,
      reply,
    } = event.properties
    const isMain = !this.children.has(session)
    const signals: AgentSignal[] = []

    switch (event.type) {
      case 'server.connected':
        break
      case 'session.created':
      case 'session.updated':
        if (info?.id && info.parentID) this.children.add(info.id)
        return []
      case 'session.status':
        if (status?.type === 'idle') {
          this.working.delete(session)
          // An abort drops its requests without a word.
          for (const [key, request] of this.requests)
            if (request.session === session) this.requests.delete(key)
          break
        }
        if (isMain && !this.working.has(session)) {
          this.ending = { outcome: 'done' }
          signals.push({ type: 'conversation', id: session })
        }
        this.working.set(session, status?.message)
        break
      case 'session.error':
        if (isMain)
          this.ending =
            error?.name === 'MessageAbortedError'
              ? { outcome: 'interrupted' }
              : { outcome: 'failed', detail: error?.data?.message }
        break
      case 'permission.asked':
      case 'question.asked':
        this.requests.set(id, {
          session,
          detail: questions?.[0]?.question ?? `Approve ${permission}: ${patterns.join(', ')}`,
        })
        break
      case 'permission.replied':
      case 'question.replied':
      case 'question.rejected':
        this.requests.delete(requestID)
        if (isMain && (reply === 'reject' || event.type === 'question.rejected'))
          this.ending = { outcome: 'interrupted' }
        break
      default:
        return []
    }
    return [...signals, readingFrom('protocol', this.reading())]
  }

  private reading(): Reading {
    const [request] = this.requests.values()
    if (request) return { activity: 'waiting', detail: request.detail }
    return this.working.size > 0
      ? { activity: 'busy', detail: [...this.working.values()].find(Boolean) }
      : { activity: 'idle', ...this.ending }
  }
}
