import { once } from 'node:events'
import type { EngineClient } from '@shared/client'
import { clientOverLines, openEngineSocket } from '../api/rpc/line-client'
import { dataFolder } from '../store/home'
import { CliError } from './exit'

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
