import type { z } from 'zod'
import { ignoreRefusal } from '../agent-calls'
import { probeChannel } from '../probe-output'
import { questionServer } from '../probe-server'
import type { ServerSpec } from '../probe-server'
import type { Installation } from '../installation'
import { codexClient } from './client'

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
      const channel = probeChannel(server)
      const call = codexClient(channel)
      await call('initialize', GREETING).catch(ignoreRefusal)
      channel.send({ method: 'initialized' })
      return ask(
        async (method, params, result) =>
          result.safeParse(await call(method, params).catch(ignoreRefusal)).data,
      )
    },
  )
}
