import { Calls } from '../processes/calls'

/** The agent answered a call with an error, as opposed to not answering. */
class Refusal extends Error {}

/** For a caller to whom a refusal is just an empty answer. */
export function ignoreRefusal(error: unknown): undefined {
  if (error instanceof Refusal) return undefined
  throw error
}

/** Calls to an agent. All fail once `ended` aborts, with its reason if that is a sentence. */
export class AgentCalls {
  private readonly calls = new Calls()

  constructor(private readonly ended: AbortSignal) {
    ended.addEventListener('abort', () => this.calls.failAll(this.whyEnded))
  }

  make(send: (id: string) => void): Promise<unknown> {
    return this.ended.aborted ? Promise.reject(new Error(this.whyEnded)) : this.calls.make(send)
  }

  settle(id: string, value: unknown, refusal?: string): void {
    this.calls.settle(id, refusal === undefined ? { value } : { error: new Refusal(refusal) })
  }

  private get whyEnded(): string {
    return typeof this.ended.reason === 'string' ? this.ended.reason : 'The agent has exited.'
  }
}
