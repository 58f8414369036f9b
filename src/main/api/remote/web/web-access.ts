import { join } from 'node:path'
import type { Result } from '@shared/contract'
import { MusterError, codeOf, messageOf } from '@shared/errors'
import { PAIRING_PATH } from '@shared/web'
import type { Connector } from '../../rpc/connection'
import type { SettingsStore } from '../../../store/settings'
import type { Store } from '../../../store/store'
import type { EngineOptions } from '../../engine/options'
import { Devices } from './devices'
import type { WebServer } from './server'

interface Needed {
  store: Store
  settings: SettingsStore
}

/** Runs the server for browsers while the settings or `--web` ask for it. */
export class WebAccess {
  readonly devices: Devices
  private wanted: number | undefined
  private serving: Promise<{ server?: WebServer; problem?: string }> = Promise.resolve({})
  private isClosed = false

  constructor(
    private readonly engine: Connector,
    private readonly parts: Needed,
    private readonly options: Pick<EngineOptions, 'scripts' | 'web'> & { heartbeatSeconds: () => number },
  ) {
    this.devices = new Devices(parts.store)
    parts.store.lifetime.own(parts.settings.changed.on(() => this.apply()))
    this.apply()
  }

  get isOn(): boolean {
    return this.wanted !== undefined
  }

  async status(): Promise<Result<'web.status'>> {
    const { server, problem } = await this.serving
    const origins = server
      ? [...this.parts.settings.current.webOrigins, `http://127.0.0.1:${server.port}`]
      : []
    return {
      origins,
      problem,
      portByFlag: this.options.web && (server?.port ?? this.wanted),
      devices: this.devices.list(),
    }
  }

  async pair(wanted?: string): Promise<Result<'web.pair'>> {
    const { origins, problem } = await this.status()
    if (origins.length === 0)
      throw new MusterError(
        'conflict',
        problem ?? 'Browser access is off. Switch on "web", or run "muster serve --web".',
      )
    if (wanted && !origins.includes(wanted))
      throw new MusterError('invalid', `Muster does not serve ${wanted}. Add it to "webOrigins".`)
    const { code, expiresAt } = this.devices.invite()
    return { link: `${wanted ?? origins[0]}${PAIRING_PATH}#${code}`, expiresAt }
  }

  close(): void {
    this.isClosed = true
    this.apply()
  }

  private apply(): void {
    const { store, settings } = this.parts
    const { web: flag, scripts, heartbeatSeconds } = this.options
    const port =
      (flag ?? settings.current.web) && !this.isClosed ? (flag?.port ?? settings.current.webPort) : undefined
    if (port === this.wanted) return
    this.wanted = port
    this.serving = this.serving.then(async ({ server }) => {
      server?.close()
      if (port === undefined) return {}
      const services = {
        engine: this.engine,
        devices: this.devices,
        folder: join(scripts, '..', 'renderer'),
        cookie: `muster-${store.identity.engineId.slice(0, 8)}`,
        origins: () => settings.current.webOrigins,
        heartbeatSeconds,
      }
      try {
        return { server: await (await import('./server')).listenForBrowsers(port, services) }
      } catch (error) {
        const why = codeOf(error) === 'EADDRINUSE' ? 'another program has it' : messageOf(error)
        return { problem: `Port ${port} could not be opened: ${why}.` }
      }
    })
    void this.serving.then(() => this.isClosed || store.log.record('web', { type: 'web.updated' }))
  }
}
