import { Worker } from 'node:worker_threads'
import { Emitter } from '@shared/emitter'
import { MusterError } from '@shared/errors'
import type { ErrorKind } from '@shared/errors'
import type { Progress, TranscriptChange } from '@shared/transcripts'
import { Calls } from '../processes/calls'
import type { Library } from './library'
import type { Home } from './stored'

/** An idle worker gives its memory back. */
const IDLE_MS = 60_000
const HEAP_MB = 1024

export type Services = Pick<Library, keyof Library> & { sync(homes: Home[]): Promise<number> }

export interface ToWorker {
  id: string
  method: keyof Services
  argument: unknown
}

type News = { subscription: string; change: TranscriptChange } | { progress: Progress }
export type FromWorker = News | { id: string; result?: unknown; error?: { kind: ErrorKind; message: string } }

/** A transcript worker, started when it is needed. */
export class WorkerClient {
  readonly news = new Emitter<News>()
  /** It died, and has forgotten what it was following. */
  readonly lost = new Emitter()
  private worker: Worker | undefined
  private readonly calls = new Calls()
  private openCalls = 0
  private idle: NodeJS.Timeout | undefined

  constructor(
    private readonly script: string,
    private readonly indexPath: string,
    private readonly isInUse: () => boolean = () => false,
  ) {}

  get isRunning(): boolean {
    return this.worker !== undefined
  }

  async call<Name extends keyof Services>(
    method: Name,
    argument?: Parameters<Services[Name]>[0],
  ): Promise<Awaited<ReturnType<Services[Name]>>> {
    this.openCalls++
    try {
      const result = await this.calls.make((id) =>
        (this.worker ??= this.start()).postMessage({ id, method, argument } satisfies ToWorker),
      )
      return result as Awaited<ReturnType<Services[Name]>>
    } finally {
      this.openCalls--
    }
  }

  async stop(reason = 'The reading of conversations was stopped.'): Promise<void> {
    const { worker } = this
    this.worker = undefined
    clearTimeout(this.idle)
    this.calls.failAll(reason)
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
      const { id, result, error } = message
      this.calls.settle(id, error ? { error: new MusterError(error.kind, error.message) } : { value: result })
      clearTimeout(this.idle)
      this.idle = setTimeout(
        () => void (this.openCalls === 0 && !this.isInUse() && this.stop()),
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
