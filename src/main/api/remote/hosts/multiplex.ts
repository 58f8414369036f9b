// One pair of pipes carries every client and forwarded port of a host, as HTTP/2 streams with flow control of their own.
import { connect, createServer } from 'node:http2'
import type { ClientHttp2Session, Http2Session, ServerHttp2Stream } from 'node:http2'
import { connect as connectTo } from 'node:net'
import { Duplex, PassThrough } from 'node:stream'
import type { Readable, Writable } from 'node:stream'
import { MiB } from '@shared/limits'

/** Marks where HTTP/2 begins, so that anything a login script printed before it can be skipped. */
const GREETING = '\nmuster-multiplex-1\n'
const ENGINE_PATH = '/engine'
/** The default of 64 KB would throttle a distant link. */
const settings = { initialWindowSize: 1 * MiB }
const options = { settings, maxSessionMemory: 256 }
const widen = (session: Http2Session): void => session.setLocalWindowSize(16 * MiB)

/** Copies each way, and lets either side finish its half first. */
export function splice(a: Duplex, b: Duplex): void {
  for (const [from, to] of [
    [a, b],
    [b, a],
  ] as const)
    from
      .on('error', () => to.destroy())
      .on('close', () => from.readableEnded || to.destroy())
      .pipe(to)
}

/** Resolves when the other side has gone. */
export function serveChannels(input: Readable, output: Writable, openEngine: () => Duplex): Promise<void> {
  const server = createServer(options).on('session', widen)
  server.on('stream', (stream: ServerHttp2Stream, { ':path': path = '' }) => {
    const port = Number(/^\/port\/(\d{1,5})$/.exec(path)?.[1])
    stream.on('error', () => undefined).respond()
    if (path === ENGINE_PATH) splice(stream, openEngine())
    else if (port < 65_536) splice(stream, connectTo({ host: 'localhost', port, allowHalfOpen: true }))
    else stream.destroy()
  })
  output.write(GREETING)
  server.emit(
    'connection',
    Duplex.from({ readable: input, writable: output }).on('error', () => undefined),
  )
  return new Promise((resolve) => {
    input.on('end', resolve).on('error', resolve)
    output.on('error', resolve)
  })
}

/** The local side of `serveChannels`. It skips `input` up to the greeting. */
export class Channels {
  readonly greeted: Promise<void>
  /** Set whenever anything arrives. */
  wasHeard = false
  private session: ClientHttp2Session | undefined

  constructor(input: Readable, output: Writable) {
    const frames = new PassThrough()
    let before = Buffer.alloc(0)
    this.greeted = new Promise((resolve) => {
      input.on('close', () => this.close())
      input.on('data', (chunk: Buffer) => {
        this.wasHeard = true
        if (this.session) return void frames.write(chunk)
        before = Buffer.concat([before.subarray(-GREETING.length), chunk])
        const at = before.indexOf(GREETING)
        if (at < 0) return
        frames.write(before.subarray(at + GREETING.length))
        const pipes = Duplex.from({ readable: frames, writable: output }).on('error', () => undefined)
        this.session = connect('http://muster', { ...options, createConnection: () => pipes })
        this.session.on('error', () => undefined).on('connect', widen)
        resolve()
      })
    })
  }

  /** Opens a stream to the host's engine, or to a port on its loopback. Returns nothing once the link is closed. */
  open(port?: number): Duplex | undefined {
    if (!this.session || this.session.destroyed || this.session.closed) return undefined
    const path = port === undefined ? ENGINE_PATH : `/port/${port}`
    return this.session.request({ ':method': 'POST', ':path': path }).on('error', () => undefined)
  }

  close(): void {
    this.session?.destroy()
  }
}
