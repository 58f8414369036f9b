import { z } from 'zod'
import { maybeText } from '../actions'
import { AgentCalls } from '../agent-calls'
import type { Channel } from '../chat'

const responseSchema = z.object({
  type: z.literal('control_response'),
  response: z.object({ request_id: z.string(), response: z.unknown().optional(), error: maybeText }),
})

export type Control = (request: object) => Promise<unknown>

/** Sends Claude Code's control requests. Whatever is not a response to one goes to `onOther`. */
export function controlClient(channel: Channel, onOther?: (message: object) => void): Control {
  const calls = new AgentCalls(channel.ended)
  channel.onMessage((message) => {
    const answer = responseSchema.safeParse(message).data?.response
    if (answer) calls.settle(answer.request_id, answer.response, answer.error)
    else onOther?.(message)
  })
  return (request) => calls.make((id) => channel.send({ type: 'control_request', request_id: id, request }))
}
