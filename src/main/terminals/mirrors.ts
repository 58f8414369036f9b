import { isDeepStrictEqual } from 'node:util'
import { Worker } from 'node:worker_threads'
import type { Screen, TerminalSize, TerminalTheme } from '@shared/contract'
import { MusterError } from '@shared/errors'
import { Calls } from '../processes/calls'
import type { FromWorker, InputView, MirrorCommand, Observation, ToWorker } from './mirror-protocol'

export interface MirrorListener {
  observed(observation: Observation): void
  reply(text: string): void
  parsed(bytes: number): void
  /** The worker died, and this mirror has to be given its screen again. */
  lost(): void
}

/** A mirror as seen from the main thread. Commands take effect in the order they were given. */
export interface MirrorHandle {
  write(data: Uint8Array): void
  resize(size: TerminalSize): void
  watch(patterns: RegExp[]): void
  snapshot(scrollback: number): Promise<Screen>
  read(scrollback: number): Promise<string>
  inspect(): Promise<InputView>
  dispose(): void
}

interface Entry {
  listener: MirrorListener
  create: Extract<MirrorCommand, { type: 'create' }>
  patterns: RegExp[]
}

/** The mirror worker: started with the first terminal, replaced if it dies. */
export class Mirrors {
  private worker: Worker | undefined
  private theme: TerminalTheme | undefined
  private nextNumber = 0
  private readonly entries = new Map<number, Entry>()
  private readonly calls = new Calls()

  constructor(
    private readonly script: string,
    private readonly log: (line: string) => void,
  ) {}

  create(size: TerminalSize, scrollback: number, listener: MirrorListener): MirrorHandle {
    const id = this.nextNumber++
    const entry: Entry = { listener, create: { type: 'create', ...size, scrollback }, patterns: [] }
    const send = (command: MirrorCommand): void => this.post({ id, ...command })
    const ask = async <Value>(type: 'snapshot' | 'read' | 'inspect', lines: number): Promise<Value> => {
      if (!this.entries.has(id)) throw new MusterError('not_found', 'That terminal has been closed.')
      return (await this.calls.make((request) => send({ type, request, scrollback: lines }))) as Value
    }
    send(entry.create)
    this.entries.set(id, entry)
    return {
      write: (data) => send({ type: 'write', data }),
      resize(next) {
        Object.assign(entry.create, next)
        send({ type: 'resize', ...next })
      },
      watch: (patterns) => send({ type: 'watch', patterns: (entry.patterns = patterns) }),
      snapshot: (lines) => ask('snapshot', lines),
      read: (lines) => ask('read', lines),
      inspect: () => ask('inspect', 0),
      dispose: () => {
        if (this.entries.delete(id)) send({ type: 'dispose' })
      },
    }
  }

  setTheme(theme: TerminalTheme): void {
    if (isDeepStrictEqual(theme, this.theme)) return
    this.theme = theme
    if (this.worker) this.post({ type: 'theme', theme })
  }

  async close(): Promise<void> {
    this.entries.clear()
    await this.worker?.terminate()
  }

  private post(message: ToWorker): void {
    if (!this.worker) this.start()
    this.worker?.postMessage(message)
  }

  private start(): void {
    this.worker = new Worker(this.script)
    this.worker.on('message', (message: FromWorker) => this.receive(message))
    this.worker.on('error', (error: Error) => this.log(`The screen worker failed: ${error.message}`))
    this.worker.on('exit', () => {
      this.worker = undefined
      this.calls.failAll('The screen could not be read.')
      for (const { listener } of this.entries.values()) listener.lost()
    })
    if (this.theme) this.post({ type: 'theme', theme: this.theme })
    for (const [id, { create, patterns }] of this.entries) {
      this.post({ id, ...create })
      this.post({ id, type: 'watch', patterns })
    }
  }

  private receive(message: FromWorker): void {
    const listener = this.entries.get(message.id)?.listener
    if (message.type === 'observed') return listener?.observed(message.observation)
    if (message.type === 'reply') return listener?.reply(message.text)
    if (message.type === 'parsed') return listener?.parsed(message.bytes)

    if (message.type === 'answer') return this.calls.settle(message.request, { value: message.value })
    this.log(`A screen mirror failed: ${message.message}`)
    const error = new MusterError('failed', `The screen could not be read: ${message.message}`)
    if (message.request) this.calls.settle(message.request, { error })
  }
}
