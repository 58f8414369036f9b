import { randomUUID } from 'node:crypto'
import { setTimeout as delay } from 'node:timers/promises'
import type { Unsubscribe } from '@shared/emitter'
import { MusterError, messageOf } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import type { Delivery, QueuedPrompt, Session } from '@shared/model'
import { formatBytes, oneLine } from '@shared/text'
import type { Shelf } from '../store/shelf'
import type { Store } from '../store/store'
import type { PromptTarget } from './prompt-target'
import { withoutKeys } from './prompt-text'

const PREVIEW_LENGTH = 200
/** A program that does not read its input must not hold up the caller. The delivery goes on without it. */
const LONGEST_ANSWER_MS = 25_000

function checkText(text: string): void {
  if (!withoutKeys(text).trim()) throw new MusterError('invalid', 'The prompt is empty.')
  if (Buffer.byteLength(text) > LIMITS.laterPromptBytes) {
    const limit = formatBytes(LIMITS.laterPromptBytes)
    throw new MusterError(
      'too_large',
      `A prompt may be ${limit} at most. Put it in a file and name the file.`,
    )
  }
}

interface Line {
  target: PromptTarget
  unwatch?: Unsubscribe
  isWorking?: boolean
  isWanted?: boolean
}

/** Each session's prompts that have not been taken yet. A prompt is stored before it is sent, and never sent twice. */
export class PromptQueue {
  /** Kept apart from the session, which is logged whole at every change of state. */
  private readonly texts: Shelf<string>
  private readonly lines = new Map<string, Line>()
  private readonly callers = new Map<string, (delivery: Delivery) => void>()

  constructor(
    private readonly store: Store,
    private readonly log: (line: string) => void,
  ) {
    this.texts = store.shelf('prompts')
    for (const { id, queue = [] } of store.sessions.all())
      for (const prompt of queue)
        if (prompt.status === 'sending') this.change(id, prompt.id, { status: 'unconfirmed' })
  }

  /** From now on this session's prompts go to `target`. */
  attach(sessionId: string, target: PromptTarget): void {
    this.lines.get(sessionId)?.unwatch?.()
    this.lines.set(sessionId, { target })
    this.advance(sessionId)
  }

  /** For a session that is being removed. */
  discard({ id, queue = [] }: Session): void {
    this.lines.get(id)?.unwatch?.()
    this.lines.delete(id)
    for (const prompt of queue) this.texts.delete(prompt.id)
  }

  close(): void {
    for (const { unwatch } of this.lines.values()) unwatch?.()
    this.lines.clear()
  }

  async add(sessionId: string, text: string): Promise<{ delivery: Delivery; promptId: string }> {
    checkText(text)
    const { queue = [] } = this.store.sessions.get(sessionId)
    if (queue.length >= LIMITS.queuedPrompts)
      throw new MusterError('busy', `A session may have ${LIMITS.queuedPrompts} prompts waiting at most.`)
    const promptId = randomUUID()
    const prompt: QueuedPrompt = { id: promptId, preview: oneLine(text, PREVIEW_LENGTH), status: 'queued' }
    this.store.sessions.update(sessionId, { queue: [...queue, prompt] }, () => this.texts.set(promptId, text))

    const isFirst = this.next(sessionId)?.id === promptId
    const answer = new Promise<Delivery>((resolve) =>
      isFirst ? this.callers.set(promptId, resolve) : resolve('queued'),
    )
    this.advance(sessionId)
    const delivery = await Promise.race([
      answer,
      delay(LONGEST_ANSWER_MS, 'unconfirmed' as const, { ref: false }),
    ])
    this.callers.delete(promptId)
    return { delivery, promptId }
  }

  text(sessionId: string, id: string): string {
    this.find(sessionId, id)
    return this.texts.get(id) ?? ''
  }

  /** Unless it is `paused`, the prompt is then queued, even one that was sent without being confirmed. */
  update(sessionId: string, id: string, { text, paused }: { text?: string; paused?: boolean }): Session {
    const { preview } = this.findSettled(sessionId, id)
    if (text !== undefined) checkText(text)
    this.change(
      sessionId,
      id,
      {
        status: paused ? 'paused' : 'queued',
        preview: text === undefined ? preview : oneLine(text, PREVIEW_LENGTH),
      },
      () => text !== undefined && this.texts.set(id, text),
    )
    this.advance(sessionId)
    return this.store.sessions.get(sessionId)
  }

  remove(sessionId: string, id: string): Session {
    this.findSettled(sessionId, id)
    this.drop(sessionId, id)
    this.advance(sessionId)
    return this.store.sessions.get(sessionId)
  }

  private queueOf(sessionId: string): QueuedPrompt[] {
    return this.store.sessions.find(sessionId)?.queue ?? []
  }

  private next(sessionId: string): QueuedPrompt | undefined {
    return this.queueOf(sessionId).find(({ status }) => status !== 'unconfirmed')
  }

  private find(sessionId: string, id: string): QueuedPrompt {
    const prompt = this.store.sessions.get(sessionId).queue?.find((candidate) => candidate.id === id)
    if (!prompt)
      throw new MusterError('not_found', 'That prompt is no longer waiting: it has been sent or removed.')
    return prompt
  }

  private findSettled(sessionId: string, id: string): QueuedPrompt {
    const prompt = this.find(sessionId, id)
    if (prompt.status === 'sending') throw new MusterError('busy', 'That prompt is being sent.')
    return prompt
  }

  private change(
    sessionId: string,
    id: string,
    changes: Partial<QueuedPrompt>,
    alongside?: () => void,
  ): void {
    const queue = this.queueOf(sessionId).map((prompt) =>
      prompt.id === id ? { ...prompt, waits: undefined, ...changes } : prompt,
    )
    if (queue.length > 0) this.store.sessions.update(sessionId, { queue }, alongside)
  }

  private drop(sessionId: string, id: string): void {
    if (!this.store.sessions.find(sessionId)) return
    const queue = this.queueOf(sessionId).filter((prompt) => prompt.id !== id)
    this.store.sessions.update(sessionId, { queue: queue.length > 0 ? queue : undefined }, () =>
      this.texts.delete(id),
    )
  }

  private advance(sessionId: string): void {
    const line = this.lines.get(sessionId)
    if (!line) return
    line.isWanted = true
    if (line.isWorking) return
    line.isWorking = true
    void (async () => {
      while (line.isWanted && this.lines.get(sessionId) === line) {
        line.isWanted = false
        await this.tryNext(sessionId, line).catch((error: unknown) =>
          this.log(`Could not send a prompt: ${messageOf(error)}`),
        )
      }
      line.isWorking = false
    })()
  }

  private async tryNext(sessionId: string, line: Line): Promise<void> {
    const prompt = this.next(sessionId)
    if (prompt?.status !== 'queued') {
      line.unwatch?.()
      line.unwatch = undefined
      return
    }
    line.unwatch ??= line.target.onChange(() => this.advance(sessionId))
    const { id } = prompt
    const text = this.texts.get(id) ?? ''
    const waits = await line.target.obstacle(text)
    const now = this.lines.get(sessionId) === line ? this.next(sessionId) : undefined
    // It may have been edited, paused or removed meanwhile.
    const isSame = now?.id === id && now.status === 'queued' && (waits || this.texts.get(id) === text)
    if (isSame && waits) this.change(sessionId, id, { waits })
    if (!isSame || waits) return this.callers.get(id)?.('queued')

    this.change(sessionId, id, { status: 'sending' })
    const result = await line.target.deliver(text).catch(() => 'unconfirmed' as const)
    if (result === 'unconfirmed') {
      this.change(sessionId, id, { status: 'unconfirmed' })
      line.target.onLateStart?.(() =>
        queueMicrotask(() => {
          if (this.queueOf(sessionId).some((kept) => kept.id === id && kept.status === 'unconfirmed'))
            this.drop(sessionId, id)
        }),
      )
    } else this.drop(sessionId, id)
    this.callers.get(id)?.(result === 'confirmed' ? result : 'unconfirmed')
    line.isWanted = true
  }
}
