import { z } from 'zod'
import { maybe, maybeText } from '../actions'
import { AgentCalls } from '../agent-calls'
import type { Channel } from '../chat'

const responseSchema = z.object({
  type: z.literal('response'),
  id: maybeText,
  command: maybeText,
  success: maybe(z.boolean()),
  data: z.unknown().optional(),
  error: maybeText,
})

export type LineCall = (command: string, fields?: object) => Promise<unknown>

/** Speaks the line protocol that pi and zot share. Whatever is not a response goes to `onEvent`. */
export function lineClient(channel: Channel, onEvent?: (event: object) => void): LineCall {
  const calls = new AgentCalls(channel.ended)
  channel.onMessage((message) => {
    const response = responseSchema.safeParse(message).data
    if (!response) return onEvent?.(message)
    const { command = '', id = '', success, data, error } = response
    calls.settle(id, data, success === false ? (error ?? `It refused ${command}.`) : undefined)
  })
  return (command, fields) => calls.make((id) => channel.send({ ...fields, id, type: command }))
}
