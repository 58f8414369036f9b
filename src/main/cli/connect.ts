import { connect } from 'node:net'
import { readEndpoint } from '../api/engine/endpoint'
import { serveChannels } from '../api/remote/hosts/multiplex'
import { clientOverLines, hasEngine } from '../api/rpc/line-client'
import { successorFlags } from '../api/engine/successor'
import { dataFolder } from '../store/home'
import { ON_DEMAND, retireIfOutdated, startInBackground } from './background'

/** Joins stdio to the data folder's engine, and starts one in the background if there is none. */
export async function connectStdio(isMultiplexed: boolean): Promise<void> {
  const home = dataFolder(process.env, process.platform)
  if (!(await hasEngine(home))) await startInBackground(home, successorFlags(home) ?? ON_DEMAND)
  const open = (): ReturnType<typeof connect> =>
    connect({ path: readEndpoint(home) ?? '', allowHalfOpen: true })
  const socket = open()
  const ended = new Promise((resolve) => socket.on('end', resolve).on('error', resolve))

  if (isMultiplexed) {
    // The other end then links again, which starts the successor.
    retireIfOutdated(clientOverLines(socket, socket)).catch(() => undefined)
    await Promise.race([ended, serveChannels(process.stdin, process.stdout, open)])
  } else {
    process.stdin.pipe(socket).pipe(process.stdout, { end: false })
    await Promise.race([ended, new Promise((resolve) => process.stdout.on('error', resolve))])
    await new Promise((resolve) => process.stdout.write('', resolve))
  }
  process.exit(0)
}
