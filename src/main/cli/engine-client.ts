import { once } from 'node:events'
import type { EngineClient } from '@shared/client'
import { MusterError } from '@shared/errors'
import { clientOverLines, openEngineSocket } from '../api/rpc/line-client'
import { dataFolder } from '../store/home'
import { CliError } from './exit'

/** After an update, the earlier engine stays in use until its agents are at rest. It may lack a method, or a safeguard. */
export async function refuseOlderEngine(
  client: EngineClient,
  needed: 'workflows.list' | 'backlog.status' | 'backlog.budget' = 'workflows.list',
): Promise<void> {
  await client.call(needed, {}).catch(async (error: unknown) => {
    if (!(error instanceof MusterError) || error.kind !== 'unsupported') throw error
    const running = (await client.call('initialize', {})).version
    throw new CliError(
      'failed',
      `The running engine (Muster ${running}) is too old for this. Quit it, or run "muster stop --all", and start it again.`,
    )
  })
}

/** It would start at once what was to wait. */
export const refuseWithoutBacklog = (client: EngineClient): Promise<void> =>
  refuseOlderEngine(client, 'backlog.status')

/** Runs `work` as a client of the running engine. With no engine, `otherwise` runs instead. */
export async function withEngine<Value>(
  work: (client: EngineClient) => Promise<Value>,
  otherwise?: () => Promise<Value>,
): Promise<Value> {
  const home = dataFolder(process.env, process.platform)
  const socket = await openEngineSocket(home)
  if (!socket) {
    if (otherwise) return otherwise()
    throw new CliError(
      'noEngine',
      `No engine is running for ${home}. Open the app with "muster", or run "muster serve".`,
    )
  }
  const lost = once(socket, 'close')
    .catch(() => undefined)
    .then(() => Promise.reject(new CliError('noEngine', 'The engine went away.')))
  lost.catch(() => undefined)
  try {
    return await Promise.race([work(clientOverLines(socket, socket)), lost])
  } finally {
    socket.destroy()
  }
}
