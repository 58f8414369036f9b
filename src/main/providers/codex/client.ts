import { z } from 'zod'
import { maybe, maybeText } from '../actions'
import { AgentCalls } from '../agent-calls'
import type { Channel } from '../chat'

const lineSchema = z.object({
  id: maybe(z.union([z.string(), z.number()])),
  method: maybeText,
  params: z.unknown().optional(),
  result: z.unknown().optional(),
  error: maybe(z.object({ message: z.string() })),
})

export type CodexCall = (method: string, params: object) => Promise<unknown>

/** Calls Codex's app server. Its own requests, which have an `id`, and its notifications go to `onMethod`. */
export function codexClient(
  channel: Channel,
  onMethod?: (method: string, params: unknown, id?: string | number) => void,
): CodexCall {
  const calls = new AgentCalls(channel.ended)
  channel.onMessage((message) => {
    const { id, method, params, result, error } = lineSchema.parse(message)
    if (method) onMethod?.(method, params, id)
    else calls.settle(String(id), result, error?.message)
  })
  return (method, params) => calls.make((id) => channel.send({ id, method, params }))
}
