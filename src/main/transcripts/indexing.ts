import { setTimeout as delay } from 'node:timers/promises'
import { Emitter } from '@shared/emitter'
import type { Unsubscribe } from '@shared/emitter'
import { messageOf } from '@shared/errors'
import type { Progress } from '@shared/transcripts'
import { HomeWatch } from './home-watch'
import { deleteIndex } from './index/database'
import type { Home } from './stored'
import { WorkerClient } from './worker-client'

/** Working agents write all the time. */
const GATHER_MS = 1500
const LOOK_FOR_HOMES_MS = 5000
/** A small change is waited for, so that a search finds what has just been said. */
const CATCH_UP_MS = 400

export interface IndexStatus {
  indexing: boolean
  progress?: Progress
  problem?: string
}

interface Options {
  script: string
  indexPath: string
  homes: () => Promise<Home[]>
  isOn: () => boolean
  closeReaders: () => Promise<void>
}

/** Keeps the index current while somebody looks, and otherwise costs nothing. */
export class Indexing {
  readonly progressed = new Emitter()
  private readonly changed = new Emitter()
  private readonly worker: WorkerClient
  private readonly watch = new HomeWatch(() => this.noteChange())
  private isStale = true
  private running: Promise<void> | undefined
  private deleting: Promise<unknown> | undefined
  private progress: Progress | undefined
  private problem: string | undefined
  private gathering: NodeJS.Timeout | undefined
  private isClosed = false

  constructor(private readonly options: Options) {
    this.worker = new WorkerClient(options.script, options.indexPath)
    this.worker.news.on((news) => {
      if ('progress' in news) this.progress = news.progress
      this.progressed.emit()
    })
  }

  get status(): IndexStatus {
    return { indexing: this.running !== undefined, progress: this.progress, problem: this.problem }
  }

  /** Starts to catch up, and gives that a moment. */
  async catchUp(): Promise<void> {
    const isBuilding = (this.progress?.total ?? 0) > 100
    await this.lookForHomes()
    if (!isBuilding) await Promise.race([this.run(), delay(CATCH_UP_MS, undefined, { ref: false })])
  }

  /** Calls back when conversations have changed, and keeps the index current meanwhile. */
  onChange(listener: () => void): Unsubscribe {
    const unsubscribe = this.changed.on(listener)
    const look = (): void => void this.lookForHomes().then(() => this.run())
    const looking = setInterval(look, LOOK_FOR_HOMES_MS).unref()
    look()
    return () => {
      clearInterval(looking)
      unsubscribe()
    }
  }

  async settingsChanged(): Promise<void> {
    this.isStale = true
    if (!this.options.isOn()) await this.worker.stop()
  }

  async delete(): Promise<void> {
    const work = async (): Promise<void> => {
      await this.worker.stop()
      await this.options.closeReaders()
      deleteIndex(this.options.indexPath)
      this.isStale = true
    }
    await (this.deleting = work().finally(() => (this.deleting = undefined)))
  }

  async close(): Promise<void> {
    this.isClosed = true
    clearTimeout(this.gathering)
    await Promise.all([this.worker.stop(), this.watch.close()])
  }

  private async lookForHomes(): Promise<void> {
    const homes = await this.options.homes()
    if (!this.isClosed && (await this.watch.update(homes))) this.noteChange()
  }

  private noteChange(): void {
    this.isStale = true
    if (this.changed.listenerCount === 0) return
    this.gathering ??= setTimeout(() => {
      this.gathering = undefined
      this.changed.emit()
      void this.run()
    }, GATHER_MS)
  }

  private run(): Promise<void> | undefined {
    if (this.running || !this.isStale || this.deleting || this.isClosed || !this.options.isOn())
      return this.running
    this.isStale = false
    const sync = async (): Promise<void> => {
      const homes = await this.options.homes()
      if (this.deleting || this.isClosed) return
      const read = await this.worker.call('sync', homes)
      this.problem = undefined
      if (read > 0) this.changed.emit()
    }
    return (this.running = sync()
      .catch(async (error: unknown) => {
        if (!this.worker.isRunning) return
        this.problem = `The search index could not be brought up to date: ${messageOf(error)}`
        if (/malformed|corrupt|not a database/i.test(messageOf(error))) await this.delete()
      })
      .finally(() => {
        this.running = this.progress = undefined
        this.progressed.emit()
      }))
  }
}
