import type { Method, Notifications, Params } from '@shared/contract'
import { Emitter } from '@shared/emitter'
import type { Unsubscribe } from '@shared/emitter'
import { MusterError } from '@shared/errors'
import { LIMITS, MiB } from '@shared/limits'
import type { Caller } from '../../work/delegation'
import type { Viewer } from '../../terminals/viewer'
import type { Subscription } from './subscription'
import { INVALID_REQUEST, errorResponse, parseCall } from './rpc'
import type { Transport } from './transport'

/** Above this backlog, terminals and events hold back what they can send later. */
export const CONGESTED_BYTES = 2 * MiB
/** Above this, the client is asking without reading. */
export const OVERFLOW_BYTES = 64 * MiB
const MOST_OPEN_CALLS = 2000

export type Dispatch = (method: Method, params: Params<Method>, connection: Connection) => unknown

/** What a transport needs of the engine. */
export interface Connector {
  connect(transport: Transport): Connection
}

/** The answer to a heartbeat, whether a result or a refusal. */
const isAnswer = (message: unknown): boolean =>
  typeof message === 'object' &&
  message !== null &&
  'id' in message &&
  !('method' in message) &&
  ('result' in message || 'error' in message)

/** One client: its calls, and the viewers and subscription that it holds. */
export class Connection {
  readonly closed = new Emitter()
  /** Fires when the last open call has been answered. */
  readonly idle = new Emitter()
  readonly viewers = new Map<string, Viewer>()
  subscription: Subscription | undefined
  openCalls = 0
  clientName: string | undefined
  /** Set, for good, when it has taken the `agent` role. */
  agent: Caller | undefined
  /** It has asked for the `agent` role, and was not given it. */
  isRefused = false
  /** Set, for good, for a browser. */
  isWeb = false
  private onward: ((message: unknown) => void) | undefined
  private readonly held = new Map<string, Unsubscribe>()
  private isClosed = false

  constructor(
    private readonly transport: Transport,
    private readonly dispatch: Dispatch,
  ) {}

  get isCongested(): boolean {
    return this.transport.backlog() > CONGESTED_BYTES
  }

  /** Handlers start in the order that their calls arrive, and none waits for another. */
  receive(message: unknown): void {
    if (this.isClosed) return
    if (this.onward) return this.onward(message)
    if (isAnswer(message)) return
    if (!Array.isArray(message)) return this.handle(message, (response) => response && this.send(response))
    if (message.length === 0 || message.length > LIMITS.batchCalls) {
      const error = new MusterError('invalid', `A batch holds 1 to ${LIMITS.batchCalls} calls.`)
      return this.send(errorResponse(null, error, INVALID_REQUEST))
    }
    const answers = message.map(
      (call) => new Promise<object | undefined>((resolve) => this.handle(call, resolve)),
    )
    void Promise.all(answers).then((all) => all.some(Boolean) && this.send(all.filter(Boolean)))
  }

  /** From now on, another engine gets all that this client sends. */
  leadTo(onward: (message: unknown) => void): void {
    this.onward = onward
  }

  notify<Name extends keyof Notifications>(method: Name, params: Notifications[Name]): void {
    this.send({ jsonrpc: '2.0', method, params })
  }

  send(message: object): void {
    if (this.isClosed) return
    this.transport.send(message)
    if (this.transport.backlog() > OVERFLOW_BYTES && !this.transport.mustStayOpen) this.close()
  }

  /** Keeps something until the connection ends, in place of what had that name. Says whether anything had. */
  hold(name: string, release?: Unsubscribe): boolean {
    this.held.get(name)?.()
    const wasHeld = this.held.delete(name)
    if (release && this.isClosed) release()
    else if (release) this.held.set(name, release)
    return wasHeld
  }

  close(): void {
    if (this.isClosed) return
    this.isClosed = true
    this.subscription?.close()
    for (const viewer of this.viewers.values()) viewer.close()
    for (const name of this.held.keys()) this.hold(name)
    this.transport.close()
    this.closed.emit()
  }

  private handle(message: unknown, respond: (response: object | undefined) => void): void {
    const call = parseCall(message)
    const { id } = call
    const answer = (response: object): void => respond(id === undefined ? undefined : response)
    if ('refusal' in call) return answer(call.refusal)

    const succeed = (result: unknown): void => answer({ jsonrpc: '2.0', id, result })
    const fail = (error: unknown): void => answer(errorResponse(id ?? null, error))
    if (this.openCalls >= MOST_OPEN_CALLS) {
      return fail(
        new MusterError('busy', `A connection may have ${MOST_OPEN_CALLS} unanswered calls at most.`),
      )
    }
    try {
      const result = this.dispatch(call.method, call.params, this)
      // An immediate answer keeps a list in step with the events around it.
      if (!(result instanceof Promise)) return succeed(result)
      this.openCalls++
      void result.then(succeed, fail).then(() => --this.openCalls === 0 && this.idle.emit())
    } catch (error) {
      fail(error)
    }
  }
}
