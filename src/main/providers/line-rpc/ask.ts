import { z } from 'zod'
import { request } from '../json-lines'
import { questionServer } from '../probe-server'
import type { ServerSpec } from '../probe-server'
import type { Installation } from '../provider'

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
    (server) =>
      ask(async (command, data) => {
        // Matched by command: older versions leave the id out of some replies.
        const envelope = z.object({
          type: z.literal('response'),
          command: z.literal(command),
          data: z.unknown().optional(),
        })
        const parsed = data.safeParse((await request(server, { id: command, type: command }, envelope)).data)
        if (!parsed.success) throw new Error(`it did not answer ${command} in a form that Muster knows`)
        return parsed.data
      }),
  )
}
