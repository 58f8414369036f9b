import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { LIMITS } from '@shared/limits'
import { createServer } from '../processes/http'

export interface HookTarget {
  conversationId(): string | undefined
  /** The call is held until the answer, if there is to be one. `hungUp` aborts when the agent gives it up. */
  receive(payload: unknown, hungUp: AbortSignal): Promise<object | undefined> | undefined
}

/** Takes agents' hook calls on loopback. Each launch has an address of its own that cannot be guessed. */
export class HookServer {
  private readonly targets = new Map<string, HookTarget>()
  private readonly server = createServer((request, response) => this.handle(request, response))
  private listening: Promise<unknown> | undefined

  async register(target: HookTarget): Promise<{ url: string; unregister: () => void }> {
    await (this.listening ??= once(this.server.listen(0, '127.0.0.1'), 'listening'))
    const path = `/${randomBytes(24).toString('hex')}`
    this.targets.set(path, target)
    const { port } = this.server.address() as AddressInfo
    return { url: `http://127.0.0.1:${port}${path}`, unregister: () => void this.targets.delete(path) }
  }

  close(): void {
    this.server.close()
    this.server.closeAllConnections()
  }

  private handle(request: IncomingMessage, response: ServerResponse): void {
    const addressed = this.targets.get(request.url ?? '')
    if (!addressed || request.method !== 'POST')
      return void response.writeHead(404, { connection: 'close' }).end()
    const chunks: Buffer[] = []
    let length = 0
    request.on('data', (chunk: Buffer) => {
      length += chunk.length
      if (length <= LIMITS.messageBytes) chunks.push(chunk)
    })
    const hungUp = new AbortController()
    response.on('close', () => hungUp.abort())
    const answer = async (): Promise<object | undefined> => {
      const payload = JSON.parse(Buffer.concat(chunks).toString()) as { session_id?: unknown }
      return this.route(addressed, payload).receive(payload, hungUp.signal)
    }
    request.on('end', () => {
      // The agent would show a failure in its pane, so what is not JSON, or was cut at the limit, gets an empty answer.
      void answer()
        .catch(() => undefined)
        .then((body) =>
          body
            ? response.setHeader('content-type', 'application/json').end(JSON.stringify(body))
            : response.end(),
        )
    })
  }

  /** A helper shared by several agents can carry one pane's address for all, so a known conversation wins. */
  private route(addressed: HookTarget, payload: { session_id?: unknown }): HookTarget {
    const owns = (target: HookTarget): boolean =>
      payload.session_id !== undefined && target.conversationId() === payload.session_id
    const owner = owns(addressed) ? addressed : [...this.targets.values()].find(owns)
    return owner ?? addressed
  }
}
