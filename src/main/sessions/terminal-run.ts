import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { Capability, Lock } from '@shared/chat'
import type { Exit } from '@shared/contract'
import { Emitter } from '@shared/emitter'
import type { Unsubscribe } from '@shared/emitter'
import { MusterError, messageOf } from '@shared/errors'
import type { StopEvidence } from '@shared/model'
import { startCompanion } from '../processes/companion'
import type { Tree } from '../processes/trees'
import { Terminal } from '../terminals/terminal'
import { HookAnswers } from './hook-answers'
import { planLaunch, programOf, unlessSlow } from './launch-plan'
import type { LaunchPlan } from './launch-plan'
import { Observer } from './observer'
import type { Guest } from './observer'
import { LOADING_ENVIRONMENT } from './task-environment'
import type { Gate } from './task-environment'
import { StartNotice } from './start-notice'
import { submitWhenShown } from './prefilled-prompt'
import { CONVERSATION_ID, describeFailure } from './run'
import type { Run, RunServices, RunSpec } from './run'
import { initialFacts, reduce, statusOf } from './state'
import type { Facts, Signal, Status } from './state'
import { TerminalInput } from './terminal-input'
import type { Turns } from './turns'

/** How long a program may be silent before it counts as giving no signal. Known agents take longer to start. */
const SETTLE_MS = 1000
const AGENT_SETTLE_MS = 20_000
/** Two Escapes in one write would read as one key. */
const KEY_GAP_MS = 150
const FILE_CLOCK_SLACK_MS = 100
const EXIT_REPORT_MS = 1000

/** One launch of a program in a terminal. */
export class TerminalRun implements Run {
  readonly changed = new Emitter()
  readonly terminal: Terminal
  readonly input: TerminalInput
  pid: number | undefined
  conversationId: string | undefined
  guest: Guest | undefined
  exit: Exit | undefined
  stopEvidence: StopEvidence | undefined
  tree: Tree | undefined
  private facts: Facts
  private readonly oldEnding: Facts['ending']
  private readonly answers: HookAnswers
  preparesTurns = false
  private isSpawned = false
  private observer: Observer | undefined
  private lastCommand: string | undefined
  private readonly cleanUps: (() => void)[] = []
  private readonly hasExited: Promise<void>
  private stopping: Promise<StopEvidence> | undefined

  constructor(
    private readonly services: RunServices,
    private readonly spec: RunSpec,
  ) {
    const { provider, prompt, size, resume } = spec
    this.conversationId = resume
    this.oldEnding = spec.outcome && { outcome: spec.outcome }
    this.facts = initialFacts({
      ending: this.oldEnding,
      expectsTurn: Boolean(prompt) && provider.kind === 'agent',
      silentEnd: provider.silentEnd,
    })
    this.terminal = spec.waking?.terminal ?? new Terminal(services.mirrors, size, services.scrollback())
    spec.waking?.terminal?.clearAtNextOutput()
    this.input = new TerminalInput({
      terminal: this.terminal,
      changed: this.changed,
      status: () => this.status,
      isWindingDown: () => this.status.evidence === 'hooks' && this.facts.readings.title?.activity === 'busy',
      agent: () =>
        provider.kind !== 'shell' ? provider : this.guest?.exited ? undefined : this.guest?.provider,
      refresh: async () => this.observer?.refresh(),
      steps: () => (this.preparesTurns ? [] : services.steps(spec.sessionId)),
    })
    this.input.ownSettings.notePrompt(prompt ?? '')
    if (spec.waking) this.input.typeWhenReady(spec.waking.keys)
    this.answers = new HookAnswers(services, spec.sessionId, provider)
    this.changed.on(() => this.answers.follow(this.status.state))
    this.hasExited = new Promise((resolve) => {
      this.terminal.exited.on((exit) => resolve(this.onExit(exit)))
    })
  }

  get status(): Status {
    return statusOf(this.facts)
  }

  get turns(): Turns {
    return this.spec.turns
  }

  get isHeld(): boolean {
    return this.facts.hold !== undefined
  }

  get lock(): Lock | undefined {
    const { state } = this.status
    return this.input.lock ?? (state === 'busy' || state === 'waiting' ? 'turn' : undefined)
  }

  get capabilities(): Capability[] {
    return this.spec.provider.terminalCapabilities ?? []
  }

  get hasOldOutcome(): boolean {
    return this.oldEnding !== undefined && this.facts.ending === this.oldEnding
  }

  async start(): Promise<void> {
    const { gate } = this.spec
    try {
      // The set-up may yet change what its folder's environment is made from.
      const preparing = this.spec.folderEnvironment && gate?.hold() ? undefined : this.prepare()
      const plan = preparing && (await unlessSlow(this.spec, preparing))
      const earlier = await this.spec.earlier?.().catch(() => undefined)
      if (earlier) this.terminal.showEarlier(earlier)
      if (gate?.hold()) this.waitAt(gate, preparing)
      else if (plan) {
        this.spec.beforeSpawn?.()
        this.spawn(plan)
      } else void this.leaveGate(preparing)
    } catch (error) {
      this.cleanUp()
      void this.tree?.stop()
      this.terminal.dispose()
      if (error instanceof MusterError) throw error
      throw new MusterError('failed', `Could not start ${this.spec.provider.name}: ${messageOf(error)}`)
    }
  }

  /** Does nothing unless there may be something to interrupt: to an idle agent these keys mean other things. */
  async interrupt(): Promise<void> {
    this.input.cancelPreparation()
    this.answers.interrupt()
    if (!['busy', 'waiting', 'unknown'].includes(this.status.state)) return
    for (const [index, key] of (this.observer?.reader.interruptKeys ?? []).entries()) {
      if (index > 0) await delay(KEY_GAP_MS)
      this.terminal.write(Buffer.from(key))
    }
  }

  forgetGuest(): void {
    this.guest = undefined
    this.conversationId = undefined
    this.changed.emit()
  }

  /** Its own commands for these would also change the user's defaults, so it takes a new launch. */
  async apply(): Promise<boolean> {
    return false
  }

  compact(): Promise<void> {
    return this.input.command('/compact')
  }

  stop(): Promise<StopEvidence> {
    return (this.stopping ??= this.stopTree())
  }

  private waitAt(gate: Gate, preparing: Promise<LaunchPlan> | undefined): void {
    let hasLeft = false
    const stopListening = gate.onChange(() => {
      if (hasLeft || this.stopping) return
      if (gate.hold()) return this.signal({ type: 'held', hold: gate.hold() })
      hasLeft = true
      void this.leaveGate(preparing)
    })
    this.cleanUps.push(stopListening)
    this.signal({ type: 'held', hold: gate.hold() })
  }

  private async leaveGate(preparing: Promise<LaunchPlan> | undefined): Promise<void> {
    try {
      if (this.spec.folderEnvironment) this.signal({ type: 'held', hold: LOADING_ENVIRONMENT })
      const plan = await (preparing ?? this.prepare())
      if (this.stopping) {
        this.cleanUp()
        return void this.tree?.stop()
      }
      this.signal({ type: 'held', hold: undefined })
      this.spawn(plan)
    } catch (error) {
      if (this.stopping) return this.cleanUp()
      this.signal({ type: 'held', hold: undefined })
      this.terminal.show(Buffer.from(messageOf(error)))
      this.terminal.end({ code: 1, signal: null })
    }
    this.changed.emit()
  }

  private async stopTree(): Promise<StopEvidence> {
    this.input.cancelPreparation()
    this.signal({ type: 'stopping' })
    if (!this.isSpawned && !this.exit) this.terminal.end({ code: null, signal: null })
    const evidence = (await this.tree?.stop()) ?? 'clean'
    await Promise.race([this.hasExited, delay(EXIT_REPORT_MS, undefined, { ref: false })])
    if (evidence === 'unverified') this.stopping = undefined
    this.stopEvidence = evidence
    this.changed.emit()
    return evidence
  }

  private async prepare(): Promise<LaunchPlan> {
    const { hooks, requests, scratchFolder } = this.services
    const { provider, sessionId } = this.spec
    const reader = provider.readHooks?.((signal) => this.signal(signal))
    const hook =
      reader &&
      (await hooks.register({
        conversationId: () => this.conversationId,
        receive: (payload, hungUp) => {
          this.observer?.readStatus()
          this.input.ownSettings.noteHook(payload)
          reader.read(payload)
          this.observer?.lookSoon()
          return this.answers.answer(payload, hungUp, this.preparesTurns)
        },
      }))
    const scratch = join(scratchFolder, sessionId)
    const ended = new AbortController()
    this.cleanUps.push(() => {
      ended.abort()
      hook?.unregister()
      reader?.close()
      rmSync(scratch, { recursive: true, force: true })
    })

    return planLaunch(this.services, this.spec, {
      hookUrl: hook?.url ?? '',
      signal: ended.signal,
      companion: (command, env) => {
        const program = programOf(this.spec, command, env)
        const companion = startCompanion(this.openTree(), program.command, program.cwd, program.env)
        this.cleanUps.push(() => companion.dismiss())
        return companion
      },
      ask: (question, signal = ended.signal) =>
        requests.ask(sessionId, question, AbortSignal.any([signal, ended.signal])),
    })
  }

  private openTree(): Tree {
    const { trees } = this.services.processes
    const { sessionId, provider } = this.spec
    const ask = trees.system.platform === 'win32' ? () => this.terminal.hangUp() : 'SIGHUP'
    return (this.tree ??= trees.open(sessionId, provider.kind === 'shell' ? 'foreground' : 'everything', ask))
  }

  private spawn(plan: LaunchPlan): void {
    const { executable, args, env, titleSpinsAtStart, conversationId = this.conversationId } = plan
    this.facts = { ...this.facts, titleSpinsAtStart }
    this.input.showsWhenLoaded = plan.showsWhenLoaded
    this.preparesTurns = plan.preparesInHook ?? false
    this.conversationId = conversationId
    const program = programOf(this.spec, [executable, ...args], env)
    const tree = this.openTree()
    const pid = this.terminal.start({ ...program, env: { ...program.env, ...tree.env } })
    this.isSpawned = true
    tree.adopt(pid)
    if (typeof pid === 'number') return this.watch(plan, tree, pid)
    void pid.then((late) => {
      if (late === undefined) return
      this.watch(plan, tree, late)
      this.changed.emit()
    })
  }

  private watch(plan: LaunchPlan, tree: Tree, pid: number): void {
    const { terminal } = this
    const { provider } = this.spec
    const { executable, env } = plan
    const { trees } = this.services.processes
    this.pid = pid
    const notice = plan.startNotice && new StartNotice(terminal, plan.startNotice, (one) => this.signal(one))
    if (notice) this.cleanUps.push(() => notice.stop())
    const observer = new Observer({
      provider,
      terminal,
      tree,
      pid,
      executable,
      cwd: this.spec.cwd,
      env,
      system: trees.system,
      catalogue: this.services.catalogue,
      conversationId: () => this.conversationId,
      interruptedCommand: () => (this.status.outcome === 'interrupted' ? this.lastCommand : undefined),
      signal: (signal) => (notice ? notice.pass(signal) : this.signal(signal)),
      guest: (guest) => {
        if (!guest?.exited) this.conversationId = undefined
        this.guest = guest
        this.changed.emit()
      },
    })
    this.observer = observer
    if (this.spec.job) this.signal({ type: 'job', command: this.spec.job })
    const settling = setTimeout(
      () => this.signal({ type: 'settled' }),
      provider.kind === 'agent' && !provider.isSilent ? AGENT_SETTLE_MS : SETTLE_MS,
    )
    if (plan.follow) this.cleanUps.push(plan.follow((signal) => this.signal(signal)))
    if (plan.identify) this.cleanUps.push(this.identifyAfterTurns(plan.identify))
    if (plan.prefillsPrompt && this.spec.prompt)
      this.cleanUps.push(submitWhenShown(terminal, this.spec.prompt))
    this.cleanUps.push(
      () => observer.stop(),
      () => clearTimeout(settling),
      trees.changed.on((marker) => marker === tree.record.marker && observer.lookSoon()),
    )
  }

  private identifyAfterTurns(identify: NonNullable<LaunchPlan['identify']>): Unsubscribe {
    let startedAt: number | undefined
    return this.changed.on(() => {
      const { state } = this.status
      if (state === 'busy') startedAt ??= Date.now()
      if (state === 'busy' || state === 'waiting' || startedAt === undefined) return
      const since = startedAt - FILE_CLOCK_SLACK_MS
      startedAt = undefined
      try {
        const id = identify(since, this.conversationId)
        if (id) this.signal({ type: 'conversation', id })
      } catch {
        // Its files changed while they were read, and the next turn will tell.
      }
    })
  }

  private signal(signal: Signal): void {
    const opensTurn = signal.type === 'record' && signal.reading && this.facts.records.size === 0
    const namesIt =
      signal.type === 'conversation' || (opensTurn && this.observer?.reader.namesConversationInRecords)
    if (namesIt && CONVERSATION_ID.test(signal.id)) this.conversationId = signal.id
    if (signal.type === 'prompted') {
      this.observer?.prompted()
      this.input.prompted()
    }
    if (signal.type === 'command-started') this.lastCommand = signal.command
    this.facts = reduce(this.facts, signal)
    this.turns.follow(this.status)
    this.changed.emit()
  }

  private async onExit(exit: Exit): Promise<void> {
    // The last words that the mirror is still reading belong before the exit.
    await this.terminal.read(0).catch(() => undefined)
    this.exit = exit
    // A shell exits with its last command's status, which is no failure of its own.
    const failure = this.spec.provider.kind === 'shell' && !exit.signal ? undefined : describeFailure(exit)
    this.signal({ type: 'exited', failure })
    this.cleanUp()
    void this.stop()
  }

  private cleanUp(): void {
    for (const cleanUp of this.cleanUps.splice(0)) cleanUp()
  }
}
