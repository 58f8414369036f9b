import { basename } from 'node:path'
import type { Environment } from '../processes/environment'
import type { ProcessSystem } from '../processes/system'
import type { Tree } from '../processes/trees'
import type { Catalogue } from '../providers/catalogue'
import { FALLBACK_PROVIDER } from '../providers/index'
import { parseProgramStatus } from '../providers/program-status'
import type { Provider } from '../providers/provider'
import { readingFrom } from '../providers/signals'
import type { Observation } from '../terminals/mirror-protocol'
import type { Terminal } from '../terminals/terminal'
import { AfterActivity } from './after-activity'
import { foregroundJob } from './foreground'
import type { Job } from './foreground'
import type { Signal } from './state'
import { isStillRunning } from './survivor'

/** A change of state always comes with output, so files and the foreground are read then, and never polled. */
const LOOK_DELAYS_MS = [60, 250, 700]
const CLOCK_SLACK_MS = 2000
/** Right after a prompt, a status file can still be catching up with the turn before. */
const STATUS_LAG_MS = 500
const MOST_UNREAD = 100

/** An agent that the user started by hand in a shell. */
export interface Guest {
  provider: Provider
  argv: string[]
  exited: boolean
}

export interface ObserverOptions {
  provider: Provider
  terminal: Terminal
  tree: Tree
  pid: number
  executable: string
  cwd: string
  env: Environment
  system: ProcessSystem
  catalogue: Pick<Catalogue, 'recognise'>
  /** The last command of a turn that was interrupted. */
  interruptedCommand: () => string | undefined
  conversationId: () => string | undefined
  signal: (signal: Signal) => void
  guest: (guest: Guest | undefined) => void
}

/** Turns what can be seen of a terminal and its processes into signals. */
export class Observer {
  /** Whose conventions apply. In a shell this follows the foreground job. */
  reader: Provider
  private readonly looks: AfterActivity
  private job: Job | null | undefined
  private guest: Guest | undefined
  private startedAt = Date.now()
  private readonly lastSignals = new Map<string, string>()
  private unread: Observation[] = []
  private promptedAt = -Infinity
  private looking: Promise<void> | undefined
  private isLookWanted = false

  constructor(private readonly options: ObserverOptions) {
    const { provider, terminal } = options
    this.reader = provider
    this.looks = new AfterActivity(LOOK_DELAYS_MS, () => this.look())
    this.readAs(provider)
    terminal.observed.on((observation) => {
      const isKnown = this.job && this.guest && this.unread.length === 0
      if (!this.isShell || isKnown || observation.type === 'matches') return this.observe(observation)
      // Only its own provider can read a job, which may be unnoticed yet, or noticed before its `exec`.
      if (observation.type !== 'reporting') this.look(observation)
    })
    terminal.active.on(() => this.looks.poke())
    this.looks.poke()
  }

  /** For when the tree has changed without a word on the terminal. */
  lookSoon(): void {
    this.looks.poke()
  }

  /** Resolves when the foreground and the status file have been read afresh. */
  async refresh(): Promise<void> {
    this.look()
    await this.looking
  }

  /** Also called before each hook is read, so that the two are seen in the order that they happened. */
  readStatus(): void {
    const { pid, tree, env, conversationId } = this.options
    const pids = [this.job?.pid ?? pid, ...tree.record.noted.map((member) => member.pid)]
    const notBefore = this.startedAt - CLOCK_SLACK_MS
    const signals = this.reader.readStatus?.({ pids, env, notBefore, conversationId: conversationId() }) ?? []
    const mayLag = performance.now() - this.promptedAt < STATUS_LAG_MS
    for (const signal of signals) {
      const isStale = mayLag && signal.type === 'reading' && signal.reading?.activity === 'idle'
      if (!isStale) this.signalIfNew(`status ${signal.type}`, signal)
    }
  }

  prompted(): void {
    this.promptedAt = performance.now()
  }

  stop(): void {
    this.looks.stop()
  }

  private get isShell(): boolean {
    return this.options.provider.kind === 'shell'
  }

  private readAs(reader: Provider): void {
    this.reader = reader
    this.lastSignals.clear()
    this.options.terminal.watch(reader.screen.map(({ pattern }) => pattern))
  }

  private observe(observation: Observation): void {
    if (observation.type === 'status') {
      const signal = parseProgramStatus(observation.payload)
      if (signal) this.options.signal(signal)
      if (signal && this.job && !this.guest)
        this.setGuest({ provider: this.reader, argv: this.job.argv, exited: false })
    } else if (observation.type === 'title') {
      this.signalIfNew(
        'title',
        readingFrom('title', this.reader.readTitle?.(observation.title, this.options) ?? null),
      )
    } else if (observation.type === 'matches') {
      const found = this.reader.screen
        .filter((_, index) => observation.matches[index])
        .map(({ means, label }) => [means, label] as const)
      // Reversed, so that the first rule of each kind wins.
      this.signalIfNew('screen', { type: 'screen', ...Object.fromEntries(found.reverse()) })
    }
  }

  private signalIfNew(kind: string, signal: Signal): void {
    const text = JSON.stringify(signal)
    if (this.lastSignals.get(kind) !== text) this.options.signal(signal)
    this.lastSignals.set(kind, text)
  }

  private look(thenObserve?: Observation): void {
    if (thenObserve) this.unread = [...this.unread.slice(-MOST_UNREAD), thenObserve]
    this.isLookWanted = true
    this.looking ??= this.keepLooking()
  }

  private async keepLooking(): Promise<void> {
    while (this.isLookWanted) {
      this.isLookWanted = false
      const heard = this.unread.length
      // What cannot be read says nothing.
      await this.lookNow().catch(() => undefined)
      // What was said by a job that has already ended no longer holds.
      for (const observation of this.unread.splice(0, heard)) if (this.job !== null) this.observe(observation)
    }
    this.looking = undefined
  }

  private async lookNow(): Promise<void> {
    const { system, pid, executable, tree, interruptedCommand } = this.options
    if (this.isShell && system.platform !== 'win32') {
      const job = await foregroundJob(system, pid, basename(executable))
      if (job !== undefined) this.follow(job)
    }
    this.readStatus()
    const command = interruptedCommand()
    const survives = command !== undefined && (await isStillRunning(tree, command))
    this.signalIfNew('note', { type: 'note', text: survives ? `Still running: ${command}` : undefined })
  }

  private follow(job: Job | null): void {
    const { signal, catalogue, terminal, provider: shell } = this.options
    if (job === null) terminal.reclaimInput()
    if (JSON.stringify(job) === JSON.stringify(this.job)) return
    const previous = this.job
    this.job = job

    const isSameProcess = previous && previous.pid === job?.pid
    // An agent may rename its process, and is still that agent.
    if (isSameProcess && this.guest) return
    if (job === null || (previous && !isSameProcess)) {
      signal({ type: 'job', command: null })
      this.readAs(shell)
      if (this.guest) this.setGuest({ ...this.guest, exited: true })
    }
    if (job === null) return

    const agent = catalogue.recognise(job.argv)
    this.startedAt = Date.now()
    this.setGuest(agent && { provider: agent, argv: job.argv, exited: false })
    this.readAs(agent ?? FALLBACK_PROVIDER)
    signal({ type: 'job', command: job.argv.join(' '), isAgent: Boolean(agent), silentEnd: agent?.silentEnd })
  }

  private setGuest(guest: Guest | undefined): void {
    this.guest = guest
    this.options.guest(guest)
  }
}
