import { messageOf } from '@shared/errors'
import type { State } from '@shared/model'
import { isUserPrompt } from '../providers/hook-events'
import type { Provider } from '../providers/provider'
import { prepareTurn } from './preparation'
import type { RunServices } from './run'

/** Answers the hook calls that an agent in a terminal waits on: its requests for permission, and its prompts. */
export class HookAnswers {
  private waiting = new AbortController()
  private turn = new AbortController()
  private state: State = 'starting'

  constructor(
    private readonly services: Pick<RunServices, 'requests' | 'steps'>,
    private readonly sessionId: string,
    private readonly provider: Provider,
  ) {}

  /** An agent that has stopped waiting was answered in its pane, and one that has left its turn needs no preparation. */
  follow(state: State): void {
    if (state === this.state) return
    const hasLeftTurn =
      state !== 'busy' && state !== 'waiting' && (this.state !== 'starting' || state === 'exited')
    if (this.state === 'waiting' || hasLeftTurn) {
      this.waiting.abort()
      this.waiting = new AbortController()
    }
    if (state === 'stopping' || state === 'exited') this.turn.abort()
    this.state = state
  }

  /** Nothing, for a call that need not be held. `hungUp` aborts when the agent gives the call up. */
  answer(payload: unknown, hungUp: AbortSignal, prepares: boolean): Promise<object | undefined> | undefined {
    if (prepares && isUserPrompt(payload)) return this.prepare(hungUp)
    const signal = AbortSignal.any([hungUp, this.waiting.signal])
    return this.provider.answerHook?.(
      payload,
      (question) => this.services.requests.ask(this.sessionId, question, signal),
      signal,
    )
  }

  interrupt(): void {
    this.turn.abort()
    this.turn = new AbortController()
  }

  private prepare(hungUp: AbortSignal): Promise<object> | undefined {
    const steps = this.services.steps(this.sessionId)
    if (steps.length === 0) return undefined
    const signal = AbortSignal.any([hungUp, this.turn.signal])
    return prepareTurn(steps, signal).then(
      ({ context, notices }) => ({
        systemMessage: notices.join(' ') || undefined,
        hookSpecificOutput: context && { hookEventName: 'UserPromptSubmit', additionalContext: context },
      }),
      // Blocking would throw away what the user typed, so only a cancelled turn is blocked.
      (error: unknown) =>
        signal.aborted ? { decision: 'block', reason: 'Interrupted' } : { systemMessage: messageOf(error) },
    )
  }
}
