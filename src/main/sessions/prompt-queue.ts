import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import { nextPrompt } from '@shared/agents'
import type { Image } from '@shared/chat'
import type { Result } from '@shared/contract'
import type { Unsubscribe } from '@shared/emitter'
import { MusterError, messageOf } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import type { Delivery, QueuedPrompt, Session } from '@shared/model'
import { formatBytes, oneLine } from '@shared/text'
import type { Records } from '../store/records'
import type { Store } from '../store/store'
import type { Conversations } from './chat/conversations'
import { needsUser } from './prompt-target'
import type { Handover, PromptTarget } from './prompt-target'
import { withoutKeys } from './prompt-text'
import type { TurnEnd } from './turns'

const PREVIEW_LENGTH = 200
/** A program that does not read its input must not hold up the caller. The delivery goes on without it. */
const LONGEST_ANSWER_MS = 25_000

const ENDINGS = { failed: 'failed', interrupted: 'was stopped', 'cut-off': 'was cut off' }

const turnPromptSchema = z.object({ id: z.string().optional(), text: z.string().optional() })
type TurnPrompt = z.infer<typeof turnPromptSchema>

export function checkText(text: string, images: Image[] = []): void {
  if (images.reduce((sum, { data }) => sum + Buffer.byteLength(data, 'base64'), 0) > LIMITS.imageBytes)
    throw new MusterError(
      'too_large',
      `The images of a prompt may be ${formatBytes(LIMITS.imageBytes)} at most.`,
    )
  if (!withoutKeys(text).trim() && images.length === 0)
    throw new MusterError('invalid', 'The prompt is empty.')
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
  private readonly texts: Records<string>
  private readonly lines = new Map<string, Line>()
  private readonly callers = new Map<string, (delivery: Delivery) => void>()

  /** The prompt of the turn that is under way or did not finish. It has no text if the user typed it. */
  private readonly turnPrompts: Records<TurnPrompt>
  /** Sessions that have been given a prompt whose turn has not been seen yet. */
  private readonly awaited = new Set<string>()

  constructor(
    private readonly store: Store,
    private readonly conversations: Pick<Conversations, 'images'>,
    private readonly log: (line: string) => void,
  ) {
    this.texts = store.records('prompts', z.string())
    this.turnPrompts = store.records('turn_prompts', turnPromptSchema)
    store.lifetime.own(store.log.recovered.on(() => this.lines.forEach((_, id) => this.advance(id))))
    for (const { id, queue = [] } of store.sessions.all())
      for (const prompt of queue)
        if (prompt.status === 'sending') this.change(id, prompt.id, { status: 'unconfirmed' })
  }

  noteSent(sessionId: string, prompt: TurnPrompt): void {
    this.turnPrompts.set(sessionId, prompt)
    this.awaited.add(sessionId)
  }

  ofLastTurn(sessionId: string): TurnPrompt | undefined {
    return this.turnPrompts.get(sessionId)
  }

  turnBegan(sessionId: string): void {
    if (!this.awaited.delete(sessionId)) this.turnPrompts.set(sessionId, {})
  }

  /** What was queued behind a turn counted on that turn's finishing. If it has not, those prompts are set aside. */
  turnEnded(sessionId: string, outcome: TurnEnd['outcome']): void {
    const waits = outcome === 'done' ? undefined : `Paused, since the turn before it ${ENDINGS[outcome]}`
    if (waits)
      this.changeAll(
        sessionId,
        ({ status }) => status === 'queued' && { status: 'paused', isSetAside: true, waits },
      )
    if (outcome === 'done' || outcome === 'interrupted') this.turnPrompts.delete(sessionId)
  }

  /** Queues every prompt that is paused. One that is unconfirmed may have been taken, and is queued only if no other is left. */
  release(sessionId: string): void {
    const wanted = this.queueOf(sessionId).some(({ status }) => status !== 'unconfirmed')
      ? 'paused'
      : 'unconfirmed'
    this.changeAll(
      sessionId,
      ({ status }) => status === wanted && { status: 'queued', isSetAside: undefined, waits: undefined },
    )
    this.advance(sessionId)
  }

  /** Only those that a turn has set aside, and none that the user has paused. */
  releaseSetAside(sessionId: string): void {
    this.changeAll(
      sessionId,
      ({ isSetAside = false }) => isSetAside && { status: 'queued', isSetAside: undefined, waits: undefined },
    )
    this.advance(sessionId)
  }

  /** For an agent that goes on in another session. */
  move(fromId: string, toId: string): void {
    const { queue } = this.store.sessions.get(fromId)
    if (!queue) return
    this.store.sessions.update(
      toId,
      { queue: queue.map((prompt) => ({ ...prompt, isBlocked: undefined })) },
      () => {
        for (const { id } of queue) this.texts.of(toId).set(id, this.texts.of(fromId).get(id) ?? '')
      },
    )
    for (const { id } of queue) this.drop(fromId, id)
    this.advance(toId)
  }

  /** From now on this session's prompts go to `target`. */
  attach(sessionId: string, target: PromptTarget): void {
    this.lines.get(sessionId)?.unwatch?.()
    this.lines.set(sessionId, { target })
    this.advance(sessionId)
  }

  /** For a session whose run has gone. */
  detach(sessionId: string): void {
    this.lines.get(sessionId)?.unwatch?.()
    this.lines.delete(sessionId)
    this.awaited.delete(sessionId)
  }

  close(): void {
    for (const { unwatch } of this.lines.values()) unwatch?.()
    this.lines.clear()
  }

  /** A prompt's place in the line, and `keep`, which must run in the transaction that stores that place. */
  draft(
    sessionId: string,
    text: string,
    images: Image[] = [],
    id: string = randomUUID(),
  ): { prompt: QueuedPrompt; keep: () => void } {
    checkText(text, images)
    return {
      prompt: { id, preview: oneLine(text, PREVIEW_LENGTH) || 'An image', status: 'queued' },
      keep: () => {
        this.texts.of(sessionId).set(id, text)
        if (images.length > 0) this.conversations.images(sessionId).set(id, images)
      },
    }
  }

  keepPaused(sessionId: string, text: string, waits: string): void {
    const { prompt, keep } = this.draft(sessionId, text)
    const queue = [
      ...this.queueOf(sessionId),
      { ...prompt, status: 'paused' as const, isSetAside: true, waits },
    ]
    this.store.sessions.update(sessionId, { queue }, keep)
  }

  /** Joins the running turn, or else the line. */
  async steer(sessionId: string, text: string, images: Image[]): Promise<Result<'sessions.prompt'>> {
    checkText(text, images)
    const id = randomUUID()
    if (images.length > 0) this.conversations.images(sessionId).set(id, images)
    const isTaken = await this.lines.get(sessionId)?.target.steer?.({ id, text, images })
    return isTaken ? { delivery: 'confirmed', promptId: id } : this.add(sessionId, text, images, id)
  }

  async add(
    sessionId: string,
    text: string,
    images?: Image[],
    id?: string,
  ): Promise<Result<'sessions.prompt'>> {
    const { prompt, keep } = this.draft(sessionId, text, images, id)
    const { queue = [] } = this.store.sessions.get(sessionId)
    if (queue.length >= LIMITS.queuedPrompts)
      throw new MusterError('busy', `A session may have ${LIMITS.queuedPrompts} prompts waiting at most.`)
    this.store.sessions.update(sessionId, { queue: [...queue, prompt] }, keep)
    const promptId = prompt.id
    const isFirst = this.next(sessionId)?.id === promptId
    const delivery = await new Promise<Delivery>((resolve) => {
      const timer = setTimeout(resolve, LONGEST_ANSWER_MS, 'unconfirmed').unref()
      this.callers.set(promptId, (answer) => {
        clearTimeout(timer)
        resolve(answer)
      })
      if (!isFirst) this.callers.get(promptId)?.('queued')
      this.advance(sessionId)
    })
    this.callers.delete(promptId)
    return { delivery, promptId }
  }

  text(sessionId: string, id: string): string {
    this.find(sessionId, id)
    return this.texts.of(sessionId).get(id) ?? ''
  }

  /** Unless it is `paused`, the prompt is then queued, even one that was sent without being confirmed. */
  update(sessionId: string, id: string, { text, paused }: { text?: string; paused?: boolean }): Session {
    const { preview } = this.findSettled(sessionId, id)
    if (text !== undefined) checkText(text, this.conversations.images(sessionId).get(id))
    this.change(
      sessionId,
      id,
      {
        status: paused ? 'paused' : 'queued',
        ...(!paused && { isSetAside: undefined }),
        preview: text === undefined ? preview : oneLine(text, PREVIEW_LENGTH),
      },
      () => text !== undefined && this.texts.of(sessionId).set(id, text),
    )
    this.advance(sessionId)
    return this.store.sessions.get(sessionId)
  }

  remove(sessionId: string, id: string): Session {
    this.findSettled(sessionId, id)
    this.drop(sessionId, id, false)
    this.advance(sessionId)
    return this.store.sessions.get(sessionId)
  }

  private queueOf(sessionId: string): QueuedPrompt[] {
    return this.store.sessions.find(sessionId)?.queue ?? []
  }

  private next(sessionId: string): QueuedPrompt | undefined {
    return nextPrompt(this.queueOf(sessionId))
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
      prompt.id === id ? { ...prompt, waits: undefined, isBlocked: undefined, ...changes } : prompt,
    )
    if (queue.length === 0) return
    // A prompt that could not be marked as being sent would be sent again after a crash.
    if (alongside) this.store.sessions.update(sessionId, { queue }, alongside)
    else this.store.sessions.observe(sessionId, { queue })
  }

  private changeAll(
    sessionId: string,
    changesTo: (prompt: QueuedPrompt) => Partial<QueuedPrompt> | false,
  ): void {
    const before = this.queueOf(sessionId)
    const queue = before.map((prompt) => ({ ...prompt, ...changesTo(prompt) }))
    if (queue.length > 0) this.store.sessions.observe(sessionId, { queue })
    for (const { id, status } of queue) if (status === 'paused') this.callers.get(id)?.('queued')
  }

  private drop(sessionId: string, id: string, wasSent = true): void {
    if (!this.store.sessions.find(sessionId)) return
    const queue = this.queueOf(sessionId).filter((prompt) => prompt.id !== id)
    const changes = { queue: queue.length > 0 ? queue : undefined }
    try {
      this.store.sessions.update(sessionId, changes, () => this.texts.of(sessionId).delete(id))
    } catch (error) {
      if (!wasSent) throw error
      this.store.sessions.observe(sessionId, changes)
    }
  }

  /** Stays in this tick for as long as the target answers at once. */
  advance(sessionId: string): void {
    const line = this.lines.get(sessionId)
    if (!line) return
    line.isWanted = true
    if (line.isWorking) return
    line.isWanted = false
    line.isWorking = true
    const goOn = (): void => {
      line.isWorking = false
      if (line.isWanted) this.advance(sessionId)
    }
    const complain = (error: unknown): void => this.log(`Could not send a prompt: ${messageOf(error)}`)
    try {
      const work = this.tryNext(sessionId, line)
      if (work) return void work.catch(complain).then(goOn)
    } catch (error) {
      line.isWanted = false
      complain(error)
    }
    goOn()
  }

  private tryNext(sessionId: string, line: Line): Promise<void> | undefined {
    const prompt = this.next(sessionId)
    if (prompt?.status !== 'queued') {
      line.unwatch?.()
      line.unwatch = undefined
      return undefined
    }
    line.unwatch ??= line.target.onChange(() => this.advance(sessionId))
    const { id } = prompt
    const text = this.texts.of(sessionId).get(id) ?? ''
    const proceed = (waits: string | undefined): Promise<void> | undefined => {
      const now = this.lines.get(sessionId) === line ? this.next(sessionId) : undefined
      // It may have been edited, paused or removed meanwhile.
      const isSame =
        now?.id === id && now.status === 'queued' && (waits || this.texts.of(sessionId).get(id) === text)
      if (isSame && !waits) return this.send(sessionId, line, id, text)
      if (isSame) this.change(sessionId, id, { waits, isBlocked: needsUser(waits) || undefined })
      this.callers.get(id)?.('queued')
      return undefined
    }
    const obstacle = line.target.obstacle(text)
    return obstacle instanceof Promise ? obstacle.then(proceed) : proceed(obstacle)
  }

  private send(sessionId: string, line: Line, id: string, text: string): Promise<void> | undefined {
    const { target } = line
    const answer = (delivery: Delivery): void => this.callers.get(id)?.(delivery)
    const images = this.conversations.images(sessionId).get(id) ?? []
    this.change(sessionId, id, { status: 'sending' }, () => this.noteSent(sessionId, { id, text }))
    const handover = target
      .deliver({ id, text, images }, () => answer('queued'))
      .catch((): Handover => 'unconfirmed')
    line.isWanted = true
    if (target.keepsPrompts) {
      this.drop(sessionId, id)
      void handover.then((result) => answer(result === 'confirmed' ? result : 'unconfirmed'))
      return undefined
    }
    return handover.then((result) => {
      if (typeof result === 'object') {
        this.awaited.delete(sessionId)
        this.change(sessionId, id, { status: result.kept, waits: result.why })
        return answer('queued')
      }
      if (result !== 'unconfirmed') this.drop(sessionId, id)
      else this.keepUnconfirmed(sessionId, target, id)
      answer(result === 'confirmed' ? result : 'unconfirmed')
    })
  }

  private keepUnconfirmed(sessionId: string, target: PromptTarget, id: string): void {
    this.change(sessionId, id, { status: 'unconfirmed' })
    target.onLateStart?.(() =>
      queueMicrotask(() => {
        if (this.queueOf(sessionId).some((kept) => kept.id === id && kept.status === 'unconfirmed'))
          this.drop(sessionId, id)
      }),
    )
  }
}
