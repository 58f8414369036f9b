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
  // Older versions leave the id out of some responses, which then answer the oldest call of their command.
  const commandsById = new Map<string, string>()
  const oldestCallOf = (command: string): string =>
    [...commandsById].find(([, unanswered]) => unanswered === command)?.[0] ?? ''
  channel.onMessage((message) => {
    const response = responseSchema.safeParse(message).data
    if (!response) return onEvent?.(message)
    const { command = '', id = oldestCallOf(command), success, data, error } = response
    commandsById.delete(id)
    calls.settle(id, data, success === false ? (error ?? `It refused ${command}.`) : undefined)
  })
  return (command, fields) =>
    calls.make((id) => {
      commandsById.set(id, command)
      channel.send({ ...fields, id, type: command })
    })
}
