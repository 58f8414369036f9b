import { isDeepStrictEqual } from 'node:util'
import { Emitter } from '@shared/emitter'
import type { Unsubscribe } from '@shared/emitter'
import { MusterError } from '@shared/errors'
import type { HostStatus } from '@shared/remote-contract'
import type { Processes } from '../../../processes/processes'
import type { SettingsStore } from '../../../store/settings'
import type { Store } from '../../../store/store'
import { Host } from './host'

interface Needed {
  settings: SettingsStore
  processes: Processes
  store: Store
}

/** So that a window that reloads keeps its links. */
const LINGER_MS = 3000

/** The hosts in the settings. They are linked only while some client wants them. */
export class Hosts {
  private readonly changed = new Emitter()
  private readonly linked = new Map<string, Host>()
  private holders = 0
  private isWanted = false
  private lingering: NodeJS.Timeout | undefined

  constructor(
    private readonly parts: Needed,
    private readonly root: string,
  ) {
    parts.store.lifetime.own(parts.settings.changed.on(() => this.apply()))
  }

  hold(onChange?: () => void): Unsubscribe {
    clearTimeout(this.lingering)
    this.holders++
    this.isWanted = true
    this.apply()
    const unsubscribe = onChange && this.changed.on(onChange)
    return () => {
      unsubscribe?.()
      if (--this.holders === 0) this.lingering = setTimeout(() => this.close(), LINGER_MS).unref()
    }
  }

  list(): HostStatus[] {
    return this.parts.settings.current.hosts.flatMap(({ name }) => this.linked.get(name)?.status ?? [])
  }

  get(name: string): Host {
    const host = this.linked.get(name)
    if (host) return host
    throw new MusterError(
      'not_found',
      this.isWanted ? `There is no host named "${name}".` : 'Hosts are linked only after hosts.watch.',
    )
  }

  close(): void {
    this.isWanted = false
    this.apply()
  }

  private apply(): void {
    const { settings, processes, store } = this.parts
    const wanted = this.isWanted ? settings.current.hosts : []
    const stale = [...this.linked].filter(
      ([, { definition }]) => !wanted.some((one) => isDeepStrictEqual(one, definition)),
    )
    for (const [name, host] of stale) {
      this.linked.delete(name)
      host.close()
    }
    for (const definition of wanted.filter(({ name }) => !this.linked.has(name))) {
      const host = new Host(definition, {
        processes,
        root: this.root,
        heartbeatSeconds: () => settings.current.heartbeatSeconds,
        nameOfEngine: (id) =>
          id === store.identity.engineId
            ? 'this one'
            : [...this.linked].find(([, other]) => other.engineId === id)?.[0],
      })
      host.changed.on(() => this.changed.emit())
      this.linked.set(definition.name, host)
      this.changed.emit()
    }
  }
}
