import { Worker } from 'node:worker_threads'
import { Emitter } from '@shared/emitter'
import { MusterError } from '@shared/errors'
import type { ErrorKind } from '@shared/errors'
import type { Progress, TranscriptChange } from '@shared/transcripts'
import type { Library } from './library'
import type { Home } from './stored'

/** An idle worker gives its memory back. */
const IDLE_MS = 60_000
const HEAP_MB = 1024

export type Services = Pick<Library, keyof Library> & { sync(homes: Home[]): Promise<number> }

export interface ToWorker {
  id: number
  method: keyof Services
  argument: unknown
}

type News = { subscription: string; change: TranscriptChange } | { progress: Progress }
export type FromWorker = News | { id: number; result?: unknown; error?: { kind: ErrorKind; message: string } }

/** A transcript worker, started when it is needed. */
export class WorkerClient {
  readonly news = new Emitter<News>()
  /** It died, and has forgotten what it was following. */
  readonly lost = new Emitter()
  private worker: Worker | undefined
  private readonly calls = new Map<
    number,
    { resolve: (value: never) => void; reject: (error: Error) => void }
  >()
  private count = 0
  private idle: NodeJS.Timeout | undefined

  constructor(
    private readonly script: string,
    private readonly indexPath: string,
    private readonly isInUse: () => boolean = () => false,
  ) {}

  get isRunning(): boolean {
    return this.worker !== undefined
  }

  call<Name extends keyof Services>(
    method: Name,
    argument?: Parameters<Services[Name]>[0],
  ): Promise<Awaited<ReturnType<Services[Name]>>> {
    return new Promise((resolve, reject) => {
      const id = ++this.count
      this.calls.set(id, { resolve, reject })
      ;(this.worker ??= this.start()).postMessage({ id, method, argument } satisfies ToWorker)
    })
  }

  async stop(reason = 'The reading of conversations was stopped.'): Promise<void> {
    const { worker } = this
    this.worker = undefined
    clearTimeout(this.idle)
    for (const { reject } of this.calls.values()) reject(new MusterError('failed', reason))
    this.calls.clear()
    await worker?.terminate()
  }

  private start(): Worker {
    const worker = new Worker(this.script, {
      workerData: this.indexPath,
      execArgv: ['--disable-warning=ExperimentalWarning'],
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
    })
    worker.on('message', (message: FromWorker) => {
      if (!('id' in message)) return this.news.emit(message)
      const call = this.calls.get(message.id)
      this.calls.delete(message.id)
      if (message.error) call?.reject(new MusterError(message.error.kind, message.error.message))
      else call?.resolve(message.result as never)
      clearTimeout(this.idle)
      this.idle = setTimeout(
        () => void (this.calls.size === 0 && !this.isInUse() && this.stop()),
        IDLE_MS,
      ).unref()
    })
    worker.on('error', (error: Error) => {
      if (this.worker !== worker) return
      void this.stop(`A conversation could not be read: ${error.message}`)
      this.lost.emit()
    })
    return worker
  }
}
