import { randomUUID } from 'node:crypto'
import { realpathSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { Params, Result } from '@shared/contract'
import type { Unsubscribe } from '@shared/emitter'
import { MusterError } from '@shared/errors'
import type { Settings } from '@shared/settings'
import type {
  Locator,
  RuntimeState,
  Transcript,
  TranscriptChange,
  TranscriptEvent,
} from '@shared/transcripts'
import type { Environment } from '../processes/environment'
import { isFolder } from '../store/files'
import { expandHome } from '../store/home'
import { findHomes } from './homes'
import type { HomeChoice } from './homes'
import { Indexing } from './indexing'
import type { Scope, Wanted } from './library'
import type { Places } from './places'
import type { Runtimes } from './runtimes'
import { summarise } from './usage'
import { WorkerClient } from './worker-client'

const PAGE_SIZE = 100
const MOST_HITS = 50
const MOST_FOLLOWED = 200
const RETRY_MS = 200

interface Options {
  home: string
  scripts: string
  places: () => Places['places']
  runtimes: Runtimes
  settings: () => Settings
  environment: () => Promise<Environment>
}

export interface Subscriber {
  send(event: TranscriptEvent): void
  isCongested(): boolean
}

function spellingsOf(workspace: string | undefined): string[] | undefined {
  const folder = workspace && resolve(expandHome(workspace))
  return folder ? [folder, ...(isFolder(folder) ? [realpathSync.native(folder)] : [])] : undefined
}

/** The stored conversations of every agent, as the engine offers them. */
export class Transcripts {
  readonly library: WorkerClient
  readonly indexing: Indexing
  private readonly followed = new Map<string, { wanted: Wanted; take: (change: TranscriptChange) => void }>()

  constructor(private readonly options: Options) {
    const [script, indexPath] = [
      join(options.scripts, 'transcript-worker.js'),
      join(options.home, 'index.db'),
    ]
    this.library = new WorkerClient(script, indexPath, () => this.followed.size > 0)
    this.indexing = new Indexing({
      script,
      indexPath,
      homes: async () => (await this.scope()).homes,
      isOn: () => options.settings().indexing,
      closeReaders: async () => (this.library.isRunning ? this.library.call('closeIndex') : undefined),
    })
    this.library.news.on(
      (news) => 'change' in news && this.followed.get(news.subscription)?.take(news.change),
    )
    this.library.lost.on(() => {
      const again = (): void => {
        for (const [subscription, { wanted }] of this.followed)
          this.library.call('follow', { ...wanted, subscription }).catch(() => undefined)
      }
      setTimeout(again, 10 * RETRY_MS).unref()
    })
  }

  async scope(choice?: HomeChoice): Promise<Scope> {
    const { places, settings, environment } = this.options
    return { homes: findHomes(await environment(), settings(), choice), places: places() }
  }

  async wanted({ provider, id, home }: Locator): Promise<Wanted> {
    return { id, ...(await this.scope({ providers: [provider], homes: { [provider]: home } })) }
  }

  async discover({
    workspace,
    providers,
    homes,
    cursor,
    limit = PAGE_SIZE,
  }: Params<'transcripts.discover'>): Promise<Result<'transcripts.discover'>> {
    return this.library.call('discover', {
      ...(await this.scope({ providers, homes })),
      workspaces: spellingsOf(workspace),
      cursor,
      limit,
    })
  }

  async get(locator: Locator): Promise<Transcript & { path: string }> {
    return this.library.call('get', await this.wanted(locator))
  }

  /** Sends no event until the caller has been able to reply with the subscription's id. */
  async follow(
    locator: Locator,
    subscriber: Subscriber,
  ): Promise<{ subscription: string; stop: Unsubscribe }> {
    const { runtimes } = this.options
    const wanted = await this.wanted(locator)
    if (this.followed.size >= MOST_FOLLOWED)
      throw new MusterError('busy', `${MOST_FOLLOWED} conversations are already being followed.`)
    const subscription = randomUUID()
    let sequence = 0
    let sentState: RuntimeState | undefined
    let isOpen = false
    let retry: NodeJS.Timeout | undefined
    /** Once a change has been dropped, the subscriber needs a new snapshot. */
    let hasMissed = false
    const early: TranscriptChange[] = []

    const sendState = (): void => {
      const state = runtimes.find(locator.provider, locator.id)?.state ?? 'persisted'
      if (isOpen && state !== sentState)
        subscriber.send({ type: 'runtime_state', state: (sentState = state) })
    }
    const askAgain = (): void => {
      retry = subscriber.isCongested() ? setTimeout(askAgain, RETRY_MS) : undefined
      if (!retry) this.library.call('resend', subscription).catch(() => undefined)
    }
    const take = (change: TranscriptChange): void => {
      if (!isOpen) return void early.push(change)
      if (subscriber.isCongested()) {
        hasMissed = true
        retry ??= setTimeout(askAgain, RETRY_MS)
      } else if (change.type === 'snapshot' || !hasMissed) {
        hasMissed = false
        subscriber.send({ ...change, sequence: ++sequence })
      }
    }

    this.followed.set(subscription, { wanted, take })
    const stopWatching = await runtimes.watch(wanted.homes, sendState)
    const stop = (): void => {
      isOpen = false
      clearTimeout(retry)
      stopWatching()
      this.followed.delete(subscription)
      if (this.library.isRunning) this.library.call('unfollow', subscription).catch(() => undefined)
    }
    await this.library.call('follow', { ...wanted, subscription }).catch((error: unknown) => {
      stop()
      throw error
    })
    setImmediate(() => {
      isOpen = this.followed.has(subscription)
      early.splice(0).forEach(take)
      sendState()
    })
    return { subscription, stop }
  }

  async search({
    query,
    workspace,
    providers,
    limit = MOST_HITS,
  }: Params<'transcripts.search'>): Promise<Result<'transcripts.search'>> {
    const status = await this.caughtUp()
    const wanted = { query, limit, providers, workspaces: spellingsOf(workspace) }
    return { hits: await this.library.call('search', { ...(await this.scope()), ...wanted }), ...status }
  }

  async usage({ since = 0, timeZone }: Params<'usage.summary'>): Promise<Result<'usage.summary'>> {
    const status = await this.caughtUp()
    const scope = await this.scope()
    const { spent, limits, projects } = await this.library.call('spending', { ...scope, since, timeZone })
    return { ...summarise(spent, projects, scope), limits, ...status }
  }

  async close(): Promise<void> {
    this.followed.clear()
    await Promise.all([this.library.stop(), this.indexing.close()])
  }

  /** The status is taken before the index is read, so that an answer which is not `indexing` is complete. */
  private async caughtUp(): Promise<Indexing['status']> {
    if (!this.options.settings().indexing)
      throw new MusterError(
        'unsupported',
        'Search and usage need the index of conversations, and "indexing" is switched off in the settings.',
      )
    await this.indexing.catchUp()
    return this.indexing.status
  }
}
