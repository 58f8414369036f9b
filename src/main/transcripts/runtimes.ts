import { watch } from 'node:fs'
import type { FSWatcher } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import type { EngineClient } from '@shared/client'
import { Emitter } from '@shared/emitter'
import type { Unsubscribe } from '@shared/emitter'
import type { Runtime } from '@shared/transcripts'
import type { Environment } from '../processes/environment'
import type { ProcessSystem } from '../processes/system'
import { isFolder } from '../store/files'
import type { Store } from '../store/store'
import { heldBy } from './receipts'
import type { Receipt, Receipts } from './receipts'
import { formatOf } from './stored'
import type { Home } from './stored'

/** How often to poll for killed processes, which leave no file event. */
const CHECK_MS = 1000
const PEER_PATIENCE_MS = 2000

export interface RuntimeSources {
  store: Store
  system: ProcessSystem
  receipts: Receipts
  environment: () => Promise<Environment>
  /** Opens a connection to another engine. */
  dial: (endpoint: string) => { client: EngineClient; hangUp: () => void }
}

interface Peer {
  ready: Promise<unknown>
  runtimes?: Runtime[]
  hangUp: () => void
}

/** Which conversations are held by something that runs: one of our sessions, another engine's, or an agent by itself. */
export class Runtimes {
  readonly ownChanged = new Emitter()
  private readonly changed = new Emitter()
  private readonly peers = new Map<string, Peer>()
  private readonly watchers = new Map<string, FSWatcher>()
  private readonly homes = new Set<Home>()
  private receipts: Receipt[] = []
  private ofAgents: Runtime[] = []
  private looking: Promise<void> = Promise.resolve()
  private isLookDue = false
  private timer: NodeJS.Timeout | undefined

  constructor(private readonly sources: RuntimeSources) {
    sources.store.lifetime.own(
      sources.store.log.appended.on((change) => {
        if (change.type !== 'session.updated' && change.type !== 'session.removed') return
        // Without a receipt, other engines only fail to see this one's state.
        sources.receipts
          .note(change.sessionId, change.type === 'session.updated' ? change.session : undefined)
          .catch(() => undefined)
        this.ownChanged.emit()
        this.changed.emit()
      }),
    )
  }

  own(): Runtime[] {
    return this.sources.store.sessions.all().flatMap((session) => {
      const held = heldBy(session)
      return held ? { ...held, sessionId: session.id } : []
    })
  }

  /** As last seen. An engine knows its own agents better than their receipts do, so it comes first. */
  all(): Runtime[] {
    const ofPeers = this.receipts.flatMap(({ provider, conversation: id, token }): Runtime[] => {
      const { runtimes } = this.peers.get(token) ?? {}
      // Its process is there, so the conversation is held, even if it does not answer.
      const state = runtimes
        ? runtimes.find((one) => one.provider === provider && one.id === id)?.state
        : 'unknown'
      return state ? [{ provider, id, state }] : []
    })
    return [
      ...new Map(
        [...this.ofAgents, ...ofPeers, ...this.own()].map((one) => [`${one.provider} ${one.id}`, one]),
      ).values(),
    ]
  }

  find(provider: string, id: string): Runtime | undefined {
    return this.all().find((one) => one.provider === provider && one.id === id)
  }

  /** Looks now, and from then on calls back on any change in these homes. */
  async watch(given: Home[], listener: () => void): Promise<Unsubscribe> {
    // Copied, so that removing one watcher's homes from the set leaves another's.
    const homes = given.map((home) => ({ ...home }))
    for (const home of homes) this.homes.add(home)
    await this.look()
    const unsubscribe = this.changed.on(listener)
    return () => {
      unsubscribe()
      for (const home of homes) this.homes.delete(home)
      if (this.homes.size === 0) this.rest()
    }
  }

  async findNow(homes: Home[], provider: string, id: string): Promise<Runtime | undefined> {
    const unsubscribe = await this.watch(homes, () => undefined)
    const runtime = this.find(provider, id)
    unsubscribe()
    return runtime
  }

  rest(): void {
    clearTimeout(this.timer)
    for (const watcher of this.watchers.values()) watcher.close()
    for (const { hangUp } of this.peers.values()) hangUp()
    for (const held of [this.homes, this.watchers, this.peers]) held.clear()
  }

  /** Refreshes the runtimes. One refresh runs at a time, and at most one more is queued. */
  private look(): Promise<void> {
    if (this.isLookDue) return this.looking
    this.isLookDue = true
    return (this.looking = this.looking.then(async () => {
      this.isLookDue = false
      clearTimeout(this.timer)
      if (this.homes.size === 0) return
      const mustLookAgain = await this.lookNow().catch(() => true)
      if (this.homes.size === 0) return this.rest()
      if (mustLookAgain) this.timer = setTimeout(() => void this.look(), CHECK_MS).unref()
      this.changed.emit()
    }))
  }

  /** Resolves to whether polling must go on, because something could change without a file event. */
  private async lookNow(): Promise<boolean> {
    const { system, receipts, environment } = this.sources
    const env = await environment()
    const places = new Map(
      [...this.homes].flatMap(({ provider, path }) => {
        const own = formatOf(provider).receipts
        return own ? [[own.folder(path, env), { provider, own }] as const] : []
      }),
    )
    const areWatched = [receipts.folder, ...places.keys()]
      .map((folder) => this.watchFolder(folder))
      .every(Boolean)
    const read = await Promise.all(
      Array.from(places, async ([folder, { provider, own }]) => ({
        provider,
        ...(await own.read(folder, system)),
      })),
    )
    const others = await receipts.ofOthers()
    await Promise.all(others.map((receipt) => this.peerFor(receipt).ready))

    this.ofAgents = read.flatMap(({ provider, held }) => held.map((one) => ({ provider, ...one })))
    this.receipts = others
    for (const [token, { hangUp }] of this.peers)
      if (!others.some((receipt) => receipt.token === token)) hangUp()
    return (
      !areWatched ||
      read.some(({ isHolding }) => isHolding) ||
      others.some(({ token }) => !this.peers.get(token)?.runtimes)
    )
  }

  private watchFolder(folder: string): boolean {
    if (!this.watchers.has(folder) && isFolder(folder))
      this.watchers.set(
        folder,
        watch(folder, { persistent: false }, () => void this.look()).on('error', () =>
          this.watchers.delete(folder),
        ),
      )
    return this.watchers.has(folder)
  }

  private peerFor({ endpoint, token }: Receipt): Peer {
    const known = this.peers.get(token)
    if (known) return known
    const { client, hangUp } = this.sources.dial(endpoint)
    const update = ({ runtimes }: { runtimes: Runtime[] }): void => {
      peer.runtimes = runtimes
      this.changed.emit()
    }
    client.on('transcripts.runtimes', update)
    client.closed.on(() => {
      if (this.peers.get(token) === peer) this.peers.delete(token)
      // That engine is probably exiting. Dropping its receipts now keeps them from showing as "unknown"
      // until the next refresh.
      if (peer.runtimes) {
        this.receipts = this.receipts.filter((receipt) => receipt.token !== token)
        setTimeout(() => void this.look(), 200).unref()
      }
    })
    const answered = client.call('runtimes.watch', { token }).then(update, hangUp)
    const peer: Peer = {
      ready: Promise.race([answered, delay(PEER_PATIENCE_MS, undefined, { ref: false })]),
      hangUp,
    }
    this.peers.set(token, peer)
    return peer
  }
}
