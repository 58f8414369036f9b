import type { z } from 'zod'
import { ignoreRefusal } from '../agent-calls'
import { probeChannel } from '../probe-output'
import { questionServer } from '../probe-server'
import type { ServerSpec } from '../probe-server'
import type { Installation } from '../installation'
import { lineClient } from './client'

type Call = <Data>(command: string, data: z.ZodType<Data>) => Promise<Data>

/** Runs a CLI in the line protocol that pi and zot share, for as long as `ask` needs it. */
export function askLineRpc<Answer>(
  { executable, processes }: Installation,
  args: string[],
  place: Pick<ServerSpec, 'cwd' | 'env'>,
  ask: (call: Call) => Promise<Answer>,
): Promise<Answer> {
  return questionServer(
    processes,
    { ...place, command: [executable, ...args], lifetime: 'session' },
    (server) => {
      const call = lineClient(probeChannel(server))
      return ask(async (command, data) => {
        const parsed = data.safeParse(await call(command).catch(ignoreRefusal))
        if (!parsed.success) throw new Error(`it did not answer ${command} in a form that Muster knows`)
        return parsed.data
      })
    },
  )
}
