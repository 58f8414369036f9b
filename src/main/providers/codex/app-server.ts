import { z } from 'zod'
import { request, send } from '../json-lines'
import { questionServer } from '../probe-server'
import type { ServerSpec } from '../probe-server'
import type { Installation } from '../provider'

export const GREETING = {
  clientInfo: { name: 'muster', version: '1' },
  capabilities: { experimentalApi: true },
}

/** Resolves to nothing when this version does not have the method. */
type Call = <Answer>(method: string, params: object, result: z.ZodType<Answer>) => Promise<Answer | undefined>

/** Runs `codex app-server` for as long as `ask` needs it. */
export function askAppServer<Answer>(
  { executable, processes }: Installation,
  { flags = [], ...place }: Pick<ServerSpec, 'cwd' | 'env'> & { flags?: string[] },
  ask: (call: Call) => Promise<Answer>,
): Promise<Answer> {
  return questionServer(
    processes,
    { ...place, command: [executable, ...flags, 'app-server'], lifetime: 'session' },
    async (server) => {
      const call: Call = async (method, params, result) => {
        const reply = await request(
          server,
          { id: method, method, params },
          z.object({ id: z.literal(method), result: z.unknown().optional() }),
        )
        return result.safeParse(reply.result).data
      }
      await call('initialize', GREETING, z.unknown())
      send(server, { method: 'initialized' })
      return ask(call)
    },
  )
}
