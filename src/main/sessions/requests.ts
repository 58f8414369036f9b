import { randomUUID } from 'node:crypto'
import type { Params, Result } from '@shared/contract'
import { MusterError } from '@shared/errors'
import { KiB, MiB } from '@shared/limits'
import type { Session } from '@shared/model'
import { loggedAnswerSchema } from '@shared/requests'
import type { AgentRequest, LoggedAnswer, RequestOption } from '@shared/requests'
import { oneLine } from '@shared/text'
import type { Answer, Question } from '../providers/asking'
import type { Records } from '../store/records'
import type { Store } from '../store/store'

/** A request may come a moment after its session is seen to wait, and the waiting outlasts the answer. */
const ATTENTION_AFTER_MS = 600
const LONGEST_REQUEST = 1 * MiB
const PAGE_LENGTH = 1 * MiB
const LOGGED_LENGTH = 4 * KiB
const MOST_OPEN_A_SESSION = 100
const LOG_KEPT_MS = 90 * 24 * 3600_000

interface Open {
  request: AgentRequest
  number: number
  settle?: (answer: Answer | undefined) => void
}

/** Cuts a request down to what a message can hold, and says if it had to. */
function fitted(asked: Question): Question & { isCut?: boolean } {
  const question = { ...asked, toolId: undefined }
  let room = LONGEST_REQUEST
  function fit<Text extends string | undefined>(text: Text): Text {
    const kept = text?.slice(0, Math.max(0, room)) as Text
    room -= text?.length ?? 0
    return kept
  }
  const { title, command, input, text, diffs } = question
  const cut = {
    title: fit(title),
    command: fit(command),
    input: fit(input),
    text: fit(text),
    diffs: diffs?.map(({ path, patch }) => ({ path, patch: fit(patch) })),
  }
  return { ...question, ...cut, isCut: room < 0 || undefined }
}

/** Everything that agents are waiting on. An id belongs to one asking and dies with it, so an answer can reach nothing else. */
export class Requests {
  private readonly open = new Map<string, Open>()
  private readonly answers: Records<LoggedAnswer>
  private readonly attentionTimers = new Map<string, NodeJS.Timeout>()
  private count = 0
  private isClosed = false

  constructor(private readonly store: Store) {
    this.answers = store.records('answers', loggedAnswerSchema)
    this.answers.deleteOlderThan(LOG_KEPT_MS)
    store.lifetime.own(
      store.log.appended.on((change) => {
        // Later, so that every subscriber gets this change before the next.
        if ('sessionId' in change) queueMicrotask(() => this.reviewAttention(change.sessionId))
      }),
    )
  }

  /** Resolves to nothing if `signal` aborts first. */
  ask(sessionId: string, question: Question, signal: AbortSignal): Promise<Answer | undefined> {
    if (signal.aborted || this.of(sessionId).length >= MOST_OPEN_A_SESSION) return Promise.resolve(undefined)
    return new Promise((resolve) => {
      const withdraw = (): void => settle(undefined)
      const settle = (answer: Answer | undefined): void => {
        signal.removeEventListener('abort', withdraw)
        resolve(answer)
        this.open.delete(id)
        this.reviewAttention(sessionId)
        this.announce()
      }
      const id = this.add({ ...fitted(question), sessionId }, settle)
      signal.addEventListener('abort', withdraw)
      this.reviewAttention(sessionId)
      this.announce()
    })
  }

  /** Oldest first. */
  list({ cursor, limit = Infinity }: Params<'requests.list'>): Result<'requests.list'> {
    const requests: AgentRequest[] = []
    let length = 0
    for (const { request, number } of this.open.values()) {
      if (number < Number(cursor ?? 0)) continue
      if (length > PAGE_LENGTH || requests.length >= limit) return { requests, nextCursor: String(number) }
      requests.push(request)
      length += JSON.stringify(request).length
    }
    return { requests }
  }

  answer(
    { id, option: optionId, more: moreIds = [], text }: Params<'requests.answer'>,
    client?: string,
  ): void {
    const { request, settle } = this.open.get(id) ?? {}
    if (!request)
      throw new MusterError(
        'not_found',
        'That request is no longer open: it was answered elsewhere, or withdrawn.',
      )
    if (!settle) throw new MusterError('unsupported', 'This agent can only be answered in its own pane.')
    const find = (wanted: string): RequestOption => {
      const found = request.options.find((candidate) => candidate.id === wanted)
      if (found) return found
      throw new MusterError(
        'invalid',
        `There is no option "${wanted}". Choose from ${request.options.map((known) => known.id).join(', ')}.`,
      )
    }
    const [option, more] = [
      find(optionId),
      [...new Set(moreIds)].filter((other) => other !== optionId).map(find),
    ]
    const chosen = [option, ...more]
    if (more.length > 0 && !(request.isMultiple && chosen.every(({ effect }) => effect === 'answer')))
      throw new MusterError('invalid', 'These options cannot be chosen together.')
    if (chosen.some((one) => one.text === 'required') && !text?.trim())
      throw new MusterError('invalid', `"${option.label}" needs a text.`)

    // Logged first: an answer that cannot be logged is not given. A typed answer may be a secret, and is left out.
    const session = this.store.sessions.find(request.sessionId)
    this.answers.deleteOlderThan(LOG_KEPT_MS)
    this.answers.set(id, {
      requestId: id,
      sessionId: request.sessionId,
      sessionName: session?.name,
      taskTitle: this.store.tasks.find(session?.taskId ?? '')?.title,
      title: oneLine(request.title, LOGGED_LENGTH),
      command: request.command?.slice(0, LOGGED_LENGTH),
      answer: chosen.map(({ label }) => label).join(', '),
      effect: option.effect,
      client,
      at: Date.now(),
    })
    settle({ option, more, text })
  }

  /** Newest first. */
  log(limit = 200): LoggedAnswer[] {
    return this.answers.newest(limit)
  }

  close(): void {
    this.isClosed = true
    for (const timer of this.attentionTimers.values()) clearTimeout(timer)
  }

  private of(sessionId: string): Open[] {
    return [...this.open.values()].filter(({ request }) => request.sessionId === sessionId)
  }

  private add(request: Omit<AgentRequest, 'id' | 'createdAt'>, settle?: Open['settle']): string {
    const id = randomUUID()
    this.open.set(id, { request: { ...request, id, createdAt: Date.now() }, number: ++this.count, settle })
    return id
  }

  private announce(): void {
    try {
      if (!this.isClosed) this.store.log.record('requests', { type: 'requests.updated' })
    } catch {
      // A full disk must not keep an answer from its agent.
    }
  }

  /** A session that waits with no request of its own is listed too, so that the inbox misses nothing. */
  private reviewAttention(sessionId: string): void {
    if (this.isClosed) return
    const session = this.store.sessions.find(sessionId)
    const own = this.of(sessionId)
    const listed = own.find(({ settle }) => !settle)?.request
    if (session?.state !== 'waiting' || own.some(({ settle }) => settle)) {
      clearTimeout(this.attentionTimers.get(sessionId))
      this.attentionTimers.delete(sessionId)
      if (listed && this.open.delete(listed.id)) this.announce()
    } else if (listed && listed.title !== titleOf(session)) {
      listed.title = titleOf(session)
      this.announce()
    } else if (!listed && !this.attentionTimers.has(sessionId)) {
      const list = (): void => {
        this.attentionTimers.delete(sessionId)
        this.add({
          sessionId,
          kind: 'attention',
          title: titleOf(this.store.sessions.find(sessionId) ?? session),
          options: [],
        })
        this.announce()
      }
      this.attentionTimers.set(sessionId, setTimeout(list, ATTENTION_AFTER_MS))
    }
  }
}

const titleOf = ({ detail }: Session): string => detail ?? 'Waiting for you'
