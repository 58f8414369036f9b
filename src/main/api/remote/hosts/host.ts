import type { Duplex } from 'node:stream'
import { Emitter } from '@shared/emitter'
import { MusterError, messageOf } from '@shared/errors'
import type { HostStatus } from '@shared/remote-contract'
import type { HostDefinition } from '@shared/settings'
import type { Processes } from '../../../processes/processes'
import { Forwards } from './forwards'
import { installEngine } from './install'
import { Link } from './link'

const FIRST_WAIT_MS = 500
const LONGEST_WAIT_MS = 30_000
/** After a link has lasted this long, the back-off starts again from its shortest wait. */
const STABLE_MS = 10_000

export interface HostServices {
  processes: Processes
  /** The folder that holds this engine's package.json and `out/`. */
  root: string
  heartbeatSeconds: () => number
  /** The name under which this engine is already connected, if any. */
  nameOfEngine: (engineId: string) => string | undefined
}

export const waitAfter = (failures: number, chance = Math.random()): number =>
  Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** failures) * (0.75 + chance / 4)

/** Keeps one host linked, with back-off. */
export class Host {
  readonly changed = new Emitter()
  readonly forwards = new Forwards(
    (port) => this.link?.open(port),
    () => this.changed.emit(),
  )
  engineId: string | undefined
  private standing: Omit<HostStatus, 'name' | 'forwards'> = { state: 'connecting' }
  private link: Link | undefined
  private timer: NodeJS.Timeout | undefined
  private failures = 0
  private run = 0
  private readonly closing = new AbortController()

  constructor(
    readonly definition: HostDefinition,
    private readonly services: HostServices,
  ) {
    void this.connect()
  }

  get status(): HostStatus {
    return { name: this.definition.name, ...this.standing, forwards: this.forwards.list() }
  }

  /** Waits for an attempt that is under way. */
  async openEngine(): Promise<Duplex> {
    while (this.standing.state === 'connecting')
      await new Promise((resolve) => {
        const unsubscribe = this.changed.on(() => resolve(unsubscribe()))
      })
    const channel = this.standing.state === 'connected' && this.link?.open()
    if (channel) return channel
    throw new MusterError(
      'failed',
      `${this.definition.name} is not connected. ${this.standing.problem ?? ''}`.trim(),
    )
  }

  retry(): void {
    this.failures = 0
    if (this.standing.state === 'lost' || this.standing.state === 'bare') void this.connect()
  }

  async install(): Promise<void> {
    if (this.standing.state === 'installing')
      throw new MusterError('busy', 'Muster is already being installed there.')
    this.letGo()
    this.report({ state: 'installing' })
    try {
      await installEngine(this.services, this.definition, this.closing.signal)
    } finally {
      if (!this.closing.signal.aborted) void this.connect()
    }
  }

  close(): void {
    this.closing.abort()
    this.letGo()
    this.forwards.close()
    this.report({ state: 'lost', problem: 'Its link was closed.' })
  }

  private letGo(): number {
    clearTimeout(this.timer)
    void this.link?.close()
    this.link = this.engineId = undefined
    return ++this.run
  }

  private report(standing: Host['standing']): void {
    this.standing = standing
    this.changed.emit()
  }

  private async connect(): Promise<void> {
    const { processes, heartbeatSeconds, nameOfEngine } = this.services
    const run = this.letGo()
    this.report({ state: 'connecting', problem: this.standing.problem })
    let link: Link | undefined
    try {
      link = await Link.start(processes, this.definition)
      if (run !== this.run) return await link.close()
      this.link = link
      const { engineId, version } = await link.greet(heartbeatSeconds())
      const twin = nameOfEngine(engineId)
      if (twin) throw new MusterError('conflict', `That is the same engine as ${twin}.`)
      if (run !== this.run) return
      this.engineId = engineId
      this.report({ state: 'connected', version })
      const since = performance.now()
      const why = await link.ended
      if (performance.now() - since > STABLE_MS) this.failures = 0
      throw why
    } catch (error) {
      if (run !== this.run) return
      this.letGo()
      const problem = messageOf(error)
      if (link && error instanceof MusterError && error.kind === 'not_found')
        return this.report({ state: 'bare', problem })
      const wait = waitAfter(this.failures++)
      this.timer = setTimeout(() => void this.connect(), wait)
      this.report({ state: 'lost', problem, retryAt: Math.round(Date.now() + wait) })
    }
  }
}
