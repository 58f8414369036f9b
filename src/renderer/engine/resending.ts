import { EngineClient } from '@shared/client'
import type { Method, Params, Result } from '@shared/contract'
import { MusterError } from '@shared/errors'
import { randomId } from '@/ui/random-id'
import { applyGathered } from './bursts'
import { rethrowAsSentence } from './error-sentences'

/** Keys are not among them: late ones could answer a question that the user has never seen. */
const SENT_ONCE: Method[] = [
  'sessions.prompt',
  'sessions.show',
  'sessions.create',
  'sessions.resume',
  'tasks.prompt',
  'sessions.continue',
  'tasks.start',
  'tasks.continue',
  'tasks.land',
  'tasks.revert',
  'tasks.updateFromBase',
  'tasks.sendFailure',
  'chat.retry',
  'requests.answer',
  'races.create',
  'backlog.add',
  'schedules.create',
  'schedules.run',
  'review.commit',
  'review.discard',
  'checkpoints.restore',
  'conflicts.resolve',
  'transcripts.resume',
]

export class InDoubt extends Error {}

/** Gives a call that was under way when the link dropped to the next link. Its `requestId` makes it happen once. */
export class ResendingClient extends EngineClient {
  /** The ids of the calls that carry keys. */
  private readonly typed: Set<unknown>

  /** `next` gives nothing if the engine is no longer the same process, since that may have died before it noted the call. */
  constructor(
    send: (message: object) => void,
    private readonly next: () => Promise<EngineClient | undefined>,
  ) {
    const typed = new Set()
    super((message: { id?: unknown; method?: Method }) => {
      if (message.method === 'terminal.write') typed.add(message.id)
      send(message)
    })
    this.typed = typed
  }

  /** Whoever gets an answer finds in the store all that came before it. A key's answer would only hold up its echo. */
  override receive(message: unknown): void {
    const { id, method } = message as { id?: unknown; method?: string }
    if (!method && !this.typed.delete(id)) applyGathered()
    super.receive(message)
  }

  override async call<Name extends Method>(method: Name, params: Params<Name>): Promise<Result<Name>> {
    if (this.isClosed) throw new MusterError('failed', 'Its machine is not connected.')
    if (!SENT_ONCE.includes(method)) return super.call(method, params).catch(rethrowAsSentence)
    const once = { requestId: randomId(), ...params }
    try {
      return await super.call(method, once).catch(rethrowAsSentence)
    } catch (error) {
      if (!this.isClosed) throw error
      const next = await this.next()
      if (next) return next.call(method, once)
      throw new InDoubt('The link was lost, and that may or may not have arrived. Look before you try again.')
    }
  }
}
