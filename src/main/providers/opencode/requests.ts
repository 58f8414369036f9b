import { z } from 'zod'
import { hunksOf, maybe, maybeText } from '../actions'
import { ALLOW, ALLOW_FOR_SESSION, DENY, askEach } from '../asking'
import type { Ask } from '../asking'
import { post } from './http'
import type { Server } from './http'

const questionSchema = z.object({
  question: z.string(),
  options: maybe(z.array(z.object({ label: z.string(), description: maybeText }))),
  multiple: maybe(z.boolean()),
})
const eventSchema = z.object({
  type: z.string(),
  properties: z.object({
    id: maybeText,
    requestID: maybeText,
    sessionID: maybeText,
    status: maybe(z.object({ type: z.string() })),
    permission: maybeText,
    patterns: maybe(z.array(z.string())),
    metadata: maybe(z.object({ command: maybeText, diff: maybeText, filepath: maybeText })),
    questions: maybe(z.array(questionSchema)),
  }),
})
type Properties = z.infer<typeof eventSchema>['properties']

export const REPLIES = { [ALLOW.id]: 'once', [ALLOW_FOR_SESSION.id]: 'always', [DENY.id]: 'reject' }

/** One server's requests that await the user. An answer carries its request's id, so it cannot reach another. */
export class OpenRequests {
  private readonly open = new Map<string, { session?: string; cancel: AbortController }>()

  constructor(private readonly serverGone: AbortSignal) {}

  add(id: string, session: string | undefined, answer: (signal: AbortSignal) => Promise<void>): void {
    if (this.open.has(id)) return
    const cancel = new AbortController()
    this.open.set(id, { session, cancel })
    void answer(AbortSignal.any([cancel.signal, this.serverGone]))
      // If the answer fails, the user can still use the pane's own dialog.
      .catch(() => undefined)
      .then(() => this.open.delete(id))
  }

  withdraw(id: string): void {
    this.open.get(id)?.cancel.abort()
  }

  /** An interrupt drops a session's requests without a word. */
  withdrawAll(ofSession?: string): void {
    for (const { session, cancel } of this.open.values())
      if (!ofSession || session === ofSession) cancel.abort()
  }
}

/** Offers the requests of an OpenCode 1 server to the user. */
export class OpenCodeRequests {
  private readonly open: OpenRequests

  constructor(
    private readonly server: Server,
    private readonly ask: Ask,
  ) {
    this.open = new OpenRequests(server.signal)
  }

  read(payload: unknown): void {
    const { type, properties } = eventSchema.safeParse(payload).data ?? {}
    if (!type || !properties) return
    const { id, requestID, sessionID, status } = properties
    if (requestID) this.open.withdraw(requestID)
    if (status?.type === 'idle') this.open.withdrawAll(sessionID)
    if (id && /^(permission|question)\.asked$/.test(type))
      this.open.add(id, sessionID, (signal) => this.answer(encodeURIComponent(id), properties, signal))
  }

  close(): void {
    this.open.withdrawAll()
  }

  private async answer(
    id: string,
    { questions, permission, patterns = [], metadata }: Properties,
    signal: AbortSignal,
  ): Promise<void> {
    if (questions) {
      const answers = await askEach(
        this.ask,
        questions.map(({ multiple, ...choice }) => ({ ...choice, isMultiple: multiple })),
        signal,
      )
      if (answers === 'skipped') await post(this.server, `/question/${id}/reject`, {})
      else if (answers) await post(this.server, `/question/${id}/reply`, { answers })
      return
    }
    const subject =
      permission === 'bash'
        ? { title: 'Run a command', command: metadata?.command ?? patterns.join('\n') }
        : {
            title: `${permission}: ${patterns.join(', ')}`,
            diffs: metadata?.diff
              ? [{ path: metadata.filepath ?? '', patch: hunksOf(metadata.diff) }]
              : undefined,
          }
    const answer = await this.ask(
      { kind: 'approval', ...subject, options: [ALLOW, ALLOW_FOR_SESSION, DENY] },
      signal,
    )
    if (answer) await post(this.server, `/permission/${id}/reply`, { reply: REPLIES[answer.option.id] })
  }
}
