import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import type { Method, Params } from '@shared/contract'
import { MusterError } from '@shared/errors'
import { lockDataFolder } from '../../store/lock'
import { Connection } from '../rpc/connection'
import { createHandlers } from '../handlers/index'
import { Hosts } from '../remote/hosts/hosts'
import { LogFile } from './log-file'
import { assemble } from './parts'
import type { EngineOptions } from './options'
import type { Parts } from './parts'
import type { RemoteParts } from '../handlers/remote'
import { RequestResults } from '../rpc/request-results'
import { StopRequests } from './stop-requests'
import { checkAgentCall, checkWebCall } from '../rpc/roles'
import type { Handlers } from '../rpc/rpc'
import { listenLocally } from '../rpc/socket-server'
import type { SocketServer } from '../rpc/socket-server'
import { forgetSuccessor } from './successor'
import type { Transport } from '../rpc/transport'
import { WebAccess } from '../remote/web/web-access'

/** The supervisor acts only on an engine that could not keep its own deadline. */
const SUPERVISOR_MARGIN_MS = 2000

/** Muster without a window: everything behind the contract. */
export class Engine {
  readonly socket: SocketServer
  /** To the log file, and to the owner's own log. */
  readonly log: (line: string) => void
  private readonly unlock: () => void
  private readonly parts: Parts
  private readonly remote: RemoteParts
  private readonly handlers: Handlers<Connection>
  private readonly requestResults: RequestResults
  private readonly connections = new Set<Connection>()
  private shuttingDown: Promise<boolean> | undefined

  constructor(given: EngineOptions) {
    // Electron would take any .asar file in a worktree for a folder. Muster itself ships in none.
    Object.assign(process, { noAsar: true })
    const logFile = new LogFile(given.home)
    this.log = (line) => {
      logFile.write(line)
      given.log(line)
    }
    const options = { ...given, log: this.log }
    mkdirSync(options.home, { recursive: true, mode: 0o700 })
    this.unlock = lockDataFolder(options.home, options.owner)
    try {
      forgetSuccessor(options.home)
      this.parts = assemble(options, () => this.socket.listening)
    } catch (error) {
      this.unlock()
      throw error
    }
    this.requestResults = new RequestResults(this.parts.store.records('request_results', z.unknown()))
    const heartbeatSeconds = (): number =>
      options.heartbeatSeconds ?? this.parts.settings.current.heartbeatSeconds
    const { mode, scripts, onStop } = options
    this.remote = {
      mode,
      stopRequests: new StopRequests(this.parts, onStop),
      hosts: new Hosts(this.parts, join(scripts, '..', '..')),
      web: new WebAccess(this, this.parts, { ...options, heartbeatSeconds }),
    }
    this.handlers = createHandlers(this.parts, this.remote, logFile)
    void this.parts.processes.environment().then(({ env }) => (logFile.env = env))
    this.parts.store.lifetime.own(this.parts.store.log.appended.on(() => this.noteUse()))
    this.noteUse()
    this.socket = listenLocally(this, { ...options, heartbeatSeconds })
    this.socket.listening.catch((error: Error) =>
      options.log(`The local socket could not be opened: ${error.message}`),
    )
  }

  connect(transport: Transport): Connection {
    const connection = new Connection(transport, (method, params, from) =>
      this.dispatch(method, params, from),
    )
    this.connections.add(connection)
    connection.closed.on(() => {
      this.connections.delete(connection)
      this.noteUse()
    })
    this.noteUse()
    return connection
  }

  /** Ends everything that the engine started, and says whether that was done in time. Only the first call sets the deadline. */
  shutDown(timeoutMs: number): Promise<boolean> {
    return (this.shuttingDown ??= new Promise((resolve) => {
      this.parts.trees.setDeadline(timeoutMs + SUPERVISOR_MARGIN_MS)
      const deadline = setTimeout(resolve, timeoutMs, false)
      this.stopParts()
        .then(resolve, (error: Error) => {
          this.log(`The shutdown failed: ${error.stack}`)
          resolve(false)
        })
        .finally(() => clearTimeout(deadline))
    }))
  }

  private noteUse(): void {
    const { mode, stopRequests, web } = this.remote
    if (mode === 'on-demand' && !this.shuttingDown)
      stopRequests.noteUse(this.connections.size > 0 || web.isOn)
  }

  private async stopParts(): Promise<boolean> {
    const { sessions, trees, mirrors, hooks, settings, store, watcher, files } = this.parts
    // No new client is taken, so whoever starts a successor waits for the lock and not for this socket.
    for (const part of [this.socket, this.remote.stopRequests, this.remote.hosts, this.remote.web])
      part.close()
    this.parts.stopWatchingMemory()
    for (const part of [this.parts.radar, this.parts.github.watch]) part.close()
    const workClosed = this.parts.work.close()
    const [, evidence] = await Promise.all([
      sessions.shutDown(),
      // A change of files needs git to finish or undo itself.
      workClosed.then(() => trees.stopAll()),
      watcher.close(),
      files.finished(),
      this.parts.transcripts.close(),
    ])
    if (evidence === 'unverified') this.log('Some processes could not be shown to have ended.')
    this.parts.receipts.close()
    this.parts.runtimes.rest()
    hooks.close()
    settings.close()
    await Promise.all([mirrors.close(), trees.close()])
    store.close()
    this.unlock()
    // Last, since to a client this means that the data folder is free.
    for (const connection of this.connections) connection.close()
    return true
  }

  private dispatch(method: Method, params: Params<Method>, connection: Connection): unknown {
    if (this.shuttingDown && method !== 'system.ping')
      throw new MusterError('failed', 'Muster is shutting down.')
    if (connection.isRefused && method !== 'initialize')
      throw new MusterError('untrusted', 'This connection was refused the role that it asked for.')
    if (connection.agent) checkAgentCall(connection.agent, method, params, this.parts.work.delegation)
    if (connection.isWeb) checkWebCall(method, params)
    if (!method.startsWith('terminal.')) this.parts.settings.catchUp()
    const handler = this.handlers[method] as (params: unknown, connection: Connection) => unknown
    const { requestId } = params as { requestId?: string }
    const run = (): unknown => handler(params, connection)
    return requestId === undefined ? run() : this.requestResults.once(`${method} ${requestId}`, run)
  }
}
