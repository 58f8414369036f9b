import { JSONRPCClient, createJSONRPCSuccessResponse } from 'json-rpc-2.0'
import { MusterError, messageOf } from '@shared/errors'

type Send = (id: string) => void
type Answer = { value: unknown } | { error: Error }

/** Pairs answers with calls, for a process or thread whose messages carry an id but are not JSON-RPC. */
export class Calls {
  private readonly rpc = new JSONRPCClient<Send>(({ id }: { id: number }, send) => send(String(id)))

  /** `send` writes the message, with this id in it. */
  async make(send: Send): Promise<unknown> {
    let answer: Answer
    try {
      answer = (await this.rpc.request('call', undefined, send)) as Answer
    } catch (error) {
      throw new MusterError('failed', messageOf(error))
    }
    if ('error' in answer) throw answer.error
    return answer.value
  }

  /** An id that no call waits on is ignored. */
  settle(id: string, answer: Answer): void {
    this.rpc.receive(createJSONRPCSuccessResponse(Number(id), answer))
  }

  failAll(reason: string): void {
    this.rpc.rejectAllPendingRequests(reason)
  }
}
