import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { EngineClient } from '@shared/client'
import { PROTOCOL_VERSION } from '@shared/contract'
import { Emitter } from '@shared/emitter'
import { MusterError, messageOf } from '@shared/errors'
import type { Connector } from '../api/rpc/connection'
import { readEndpoint } from '../api/engine/endpoint'
import type { Engine } from '../api/engine/engine'
import { connectInProcess } from '../api/engine/in-process'
import { hasEngine } from '../api/rpc/line-client'
import type { EngineOptions } from '../api/engine/options'
import { engineAt } from '../api/remote/relay'
import { successorFlags } from '../api/engine/successor'
import { ON_DEMAND, prepareBackground, retireIfOutdated, startInBackground } from '../cli/background'
import { pruneCopies } from '../cli/lasting-copy'
import { SettingsStore } from '../store/settings'

const SHUTDOWN_TIMEOUT_MS = 10_000
/** For an engine that holds the data folder while it starts or stops. */
const PATIENCE_MS = 60_000
const RETRY_MS = 200

interface Services extends Pick<EngineOptions, 'home' | 'scripts' | 'log' | 'startedFromTerminal'> {
  warn: (text: string) => void
  /** Asks whether to stop an engine that this app cannot talk to. */
  mayStop: (version: string) => Promise<boolean>
  giveUp: (error: unknown) => void
}

const closeOf = (client: EngineClient): Promise<void> => new Promise((resolve) => client.closed.on(resolve))

/** The app's engine: one that is already running, one in the background, or one in this process. Any may take another's place. */
export class EngineSource {
  /** With the app's own client, each time that there is a new engine. */
  readonly attached = new Emitter<{ client: EngineClient; connector: Connector }>()
  /** Why the engine is not in the background although the settings ask for that. */
  problem: string | undefined
  private current: Promise<Connector> | undefined
  private control: EngineClient | undefined
  private hosted: Engine | undefined
  private keepsRunning = false
  /** The background engine is the app's own doing, so switching the setting off ends it at the next quit. */
  private isOurs = false
  private isLeaving = false

  constructor(private readonly services: Services) {}

  get client(): EngineClient {
    if (!this.control) throw new MusterError('failed', 'The engine has not started yet.')
    return this.control
  }

  get stopsWithApp(): boolean {
    return this.hosted !== undefined || (this.isOurs && !this.keepsRunning)
  }

  /** Waits while one engine hands over to the next. */
  connector(): Promise<Connector> {
    return (this.current ??= this.acquire())
  }

  /** Says whether all that had to be stopped was stopped in time. */
  async leave(): Promise<boolean> {
    this.isLeaving = true
    if (this.hosted) return this.hosted.shutDown(SHUTDOWN_TIMEOUT_MS)
    if (!this.stopsWithApp || !this.current) return true
    this.client.notify('engine.stop', { when: 'now' })
    return Promise.race([closeOf(this.client).then(() => true), delay(SHUTDOWN_TIMEOUT_MS, false)])
  }

  private async acquire(): Promise<Connector> {
    for (const deadline = performance.now() + PATIENCE_MS; ; await delay(RETRY_MS)) {
      let client: EngineClient | undefined
      try {
        const connector = await this.find()
        client = connectInProcess(connector)
        // The answer log shows this name.
        const { protocol, version } = await client.call('initialize', {
          client: { name: 'Tray', version: '' },
        })
        if (protocol === PROTOCOL_VERSION) return await this.attach(connector, client)
        if (!(await this.services.mayStop(version)))
          throw new MusterError('unsupported', `Muster ${version} is still running in the background.`)
        client.notify('engine.stop', { when: 'now' })
        await closeOf(client)
      } catch (error) {
        const kind = error instanceof MusterError ? error.kind : undefined
        const mayPass = client ? kind !== 'unsupported' : kind === 'conflict'
        if (!mayPass || this.isLeaving || performance.now() > deadline) throw error
      }
    }
  }

  private async find(): Promise<Connector> {
    const { home, warn } = this.services
    if (this.hosted) return this.hosted
    const settings = new SettingsStore(join(home, 'settings.json'))
    settings.close()
    const flags =
      successorFlags(home) ?? (settings.current.keepRunning && !this.problem ? ON_DEMAND : undefined)
    if (flags && !(await hasEngine(home)))
      await startInBackground(home, flags).catch((error: unknown) => warn(this.explain(error)))
    if (await hasEngine(home)) return engineAt(readEndpoint(home) ?? '')
    // Most of the app's code, which a second start or an app with a background engine never needs.
    const { Engine } = await import('../api/engine/engine')
    if (this.isLeaving) throw new MusterError('failed', 'Muster is quitting.')

    const engine: Engine = new Engine({
      ...this.services,
      owner: 'the Muster app',
      mode: 'app',
      onStop: () => void this.retire(engine),
    })
    pruneCopies(home).catch(() => undefined)
    return (this.hosted = engine)
  }

  private async retire(engine: Engine): Promise<void> {
    if (await engine.shutDown(SHUTDOWN_TIMEOUT_MS)) return
    this.services.giveUp(new Error('The engine did not stop in time.'))
  }

  private async attach(connector: Connector, client: EngineClient): Promise<Connector> {
    await client.call('events.subscribe', {})
    await retireIfOutdated(client)
    this.control = client
    const follow = (): void => void this.followSetting(client).catch(() => undefined)
    client.on('event', ({ type }) => type === 'settings.updated' && follow())
    client.closed.on(() => {
      this.current = this.hosted = undefined
      this.isOurs = false
      if (!this.isLeaving) this.connector().catch(this.services.giveUp)
    })
    follow()
    this.attached.emit({ client, connector })
    // It fails only if this engine goes too.
    client.call('sessions.restore', {}).catch(() => undefined)
    return connector
  }

  private async followSetting(client: EngineClient): Promise<void> {
    const { keepRunning } = (await client.call('settings.get', {})).settings
    this.keepsRunning = keepRunning
    if (!keepRunning) this.problem = undefined
    if (!this.hosted) {
      if (keepRunning) this.isOurs = (await client.call('engine.status', {})).mode === 'on-demand'
      return
    }
    // The slow part comes first, while the sessions still run.
    if (keepRunning && !this.problem)
      await prepareBackground(this.services.home).catch((error: unknown) =>
        this.services.warn(this.explain(error)),
      )
    await client.call('engine.stop', { when: this.keepsRunning && !this.problem ? 'idle' : 'never' })
  }

  private explain(error: unknown): string {
    return (this.problem = `Agents will stop when Muster quits. ${messageOf(error)}`)
  }
}
