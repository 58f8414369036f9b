import { spawn } from 'node:child_process'
import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { Emitter } from '@shared/emitter'
import { LIMITS } from '@shared/limits'
import { inheritedDescriptorMask } from './descriptors'
import { LineSplitter } from './lines'
import type { Order, Report } from './supervisor-protocol'
import { MARKER_VARIABLE } from './system'

const LONGEST_RESTART_DELAY_MS = 10_000
/** Its garbage is short-lived, and V8 would set tens of megabytes aside for that. */
const SMALL_HEAP = '--max-semi-space-size=1'
const HEALTHY_AFTER_MS = 5000

/** The engine's side of its supervisor process: started on the first order, restarted if it dies. */
export class Supervisor {
  readonly reported = new Emitter<Report>()
  private child: ChildProcess | undefined
  private restart: NodeJS.Timeout | undefined
  private restartDelayMs = 0
  private isDismissed = false

  constructor(
    private readonly script: string,
    /** What a new supervisor has to be told. */
    private readonly currentOrders: () => Order[],
    private readonly log: (line: string) => void,
  ) {}

  send(order: Order): void {
    if (!this.child && !this.restart && !this.isDismissed) this.start()
    this.child?.stdin?.write(`${JSON.stringify(order)}\n`)
  }

  /** Lets it end whatever is still watched, and waits for it to exit. */
  async dismiss(): Promise<void> {
    this.isDismissed = true
    clearTimeout(this.restart)
    this.child?.stdin?.end()
    if (this.child) await once(this.child, 'close').catch(() => undefined)
  }

  private start(): void {
    this.restart = undefined
    const startedAt = performance.now()
    const child = spawn(process.execPath, [SMALL_HEAP, this.script, String(process.pid)], {
      env: {
        ...process.env,
        ELECTRON_RUN_AS_NODE: '1',
        NODE_OPTIONS: undefined,
        [MARKER_VARIABLE]: undefined,
      },
      stdio: ['pipe', 'pipe', 'ignore', ...inheritedDescriptorMask()],
      detached: true,
      windowsHide: true,
    })
    this.child = child
    const lines = new LineSplitter(LIMITS.messageBytes, (line) => {
      if (line.startsWith('{')) this.reported.emit(JSON.parse(line) as Report)
    })
    child.stdout?.on('data', (chunk: Buffer) => lines.push(chunk))
    child.stdin?.on('error', () => undefined)
    child.on('error', (error) => this.log(`The supervisor could not start: ${error.message}`))
    child.on('close', () => {
      this.child = undefined
      if (this.isDismissed) return
      this.log('The supervisor ended; starting another.')
      if (performance.now() - startedAt > HEALTHY_AFTER_MS) this.restartDelayMs = 0
      this.restart = setTimeout(() => this.start(), this.restartDelayMs)
      this.restartDelayMs = Math.min(LONGEST_RESTART_DELAY_MS, this.restartDelayMs * 2 + 100)
    })
    for (const order of this.currentOrders()) this.send(order)
  }
}
