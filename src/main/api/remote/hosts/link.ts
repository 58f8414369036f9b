import type { Duplex } from 'node:stream'
import { homedir } from 'node:os'
import { PROTOCOL_VERSION } from '@shared/contract'
import type { Result } from '@shared/contract'
import { MusterError } from '@shared/errors'
import type { HostDefinition } from '@shared/settings'
import { oneLine } from '@shared/text'
import type { Child } from '../../../processes/child'
import type { Processes } from '../../../processes/processes'
import { clientOverLines } from '../../rpc/line-client'
import { connectCommand, explainFailure } from './commands'
import { Channels } from './multiplex'

const START_MS = 60_000
/** Pings per heartbeat interval. A link that answers none of them counts as lost. */
const ASKS = 3
const NOT_FOUND = 127
const KEPT_ERRORS = 2000

/** One run of the command that leads to a host. */
export class Link {
  /** Resolves to why it ended. It is `not_found` if the host has no Muster. */
  readonly ended: Promise<MusterError>
  private readonly channels: Channels
  private end: (why: MusterError) => void = () => undefined
  private errors = ''

  static async start(processes: Processes, host: HostDefinition): Promise<Link> {
    const command = connectCommand(host)
    return new Link(
      await processes.start({ label: 'host', lifetime: 'one-shot', cwd: homedir(), command }),
      host,
    )
  }

  private constructor(
    private readonly child: Child,
    host: HostDefinition,
  ) {
    this.channels = new Channels(child.stdout, child.stdin)
    child.stderr.on(
      'data',
      (chunk: Buffer) => (this.errors = `${this.errors}${chunk.toString()}`.slice(-KEPT_ERRORS)),
    )
    this.ended = new Promise((resolve) => (this.end = resolve))
    void child.exited.then(async ({ code }) => {
      await child.pipesClose()
      const said = explainFailure(host, oneLine(this.errors, KEPT_ERRORS)).slice(-400)
      this.end(
        code === NOT_FOUND
          ? new MusterError('not_found', `Muster is not installed on ${host.name}.`)
          : new MusterError('failed', said || 'The link has closed.'),
      )
    })
  }

  open(port?: number): Duplex | undefined {
    return this.channels.open(port)
  }

  /** Waits for the host's engine, and watches it from then on. */
  async greet(heartbeatSeconds: number): Promise<Result<'initialize'>> {
    const fail = (why: string) => (): void => this.end(new MusterError('failed', why))
    const orEnd = <Value>(step: Promise<Value>): Promise<Value> =>
      Promise.race([step, this.ended.then((why) => Promise.reject(why))])
    const deadline = setTimeout(fail(`It did not answer within ${START_MS / 1000} s.`), START_MS)
    void this.ended.then(() => clearTimeout(deadline))

    await orEnd(this.channels.greeted)
    const channel = this.open()
    if (!channel) throw await this.ended
    const client = clientOverLines(channel, channel)
    // If the command has ended too, what it said is the better reason.
    client.closed.on(() => setTimeout(fail('Its engine has stopped.'), 200))
    const info = await orEnd(client.call('initialize', { client: { name: 'Link', version: '' } }))
    if (info.protocol !== PROTOCOL_VERSION)
      throw new MusterError('unsupported', `It runs Muster ${info.version}, which this one cannot talk to.`)
    clearTimeout(deadline)

    if (heartbeatSeconds === 0) return info
    let missed = 0
    const beat = setInterval(
      () => {
        missed = this.channels.wasHeard ? 0 : missed + 1
        this.channels.wasHeard = false
        if (missed >= ASKS) fail('It has stopped answering.')()
        else client.call('system.ping', {}).catch(() => undefined)
      },
      (heartbeatSeconds * 1000) / ASKS,
    )
    void this.ended.then(() => clearInterval(beat))
    return info
  }

  async close(): Promise<void> {
    this.end(new MusterError('failed', 'The link was closed.'))
    this.channels.close()
    await this.child.stop()
  }
}
