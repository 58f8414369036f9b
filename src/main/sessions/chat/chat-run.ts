import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { Capability, Lock, Usage } from '@shared/chat'
import type { Exit } from '@shared/contract'
import { Emitter } from '@shared/emitter'
import { MusterError, messageOf } from '@shared/errors'
import type { StopEvidence } from '@shared/model'
import { startChild } from '../../processes/child'
import type { Environment } from '../../processes/environment'
import type { Tree } from '../../processes/trees'
import type { Answer, Question } from '../../providers/asking'
import type { Branching, Change, Channel, ChatDriver, ChatEvent, ChatSupport } from '../../providers/chat'
import type { BaseRequest } from '../../providers/base-request'
import { choicesAfter } from '../choices'
import type { Choices } from '../choices'
import { launchRequest, programOf, unlessSlow } from '../launch-plan'
import { CONVERSATION_ID, describeFailure } from '../run'
import type { Run, RunServices, RunSpec } from '../run'
import type { Status } from '../state'
import { LOADING_ENVIRONMENT } from '../task-environment'
import type { Turns } from '../turns'
import { ChatInput } from './chat-input'
import { ChatProcess } from './chat-process'
import type { Conversation } from './conversation'
import { OpenRequests } from './open-requests'
import { advance, firstTurn, lockOf, statusOfTurn } from './turn'
import type { Turn, TurnSignal } from './turn'
import { withUsage } from './usage'

/** How long an agent may take to start, to apply a change, and to obey an interrupt. */
const patienceMs = (usual: number): number => Number(process.env.MUSTER_CHAT_TIMEOUT_MS) || usual
const START_MS = 60_000
const CHANGE_MS = 30_000
const INTERRUPT_MS = 15_000
const EXIT_REPORT_MS = 2000

/** One launch of an agent over its own protocol. */
export class ChatRun implements Run {
  readonly changed = new Emitter()
  readonly preparesTurns = true
  readonly input: ChatInput
  conversationId: string | undefined
  exit: Exit | undefined
  stopEvidence: StopEvidence | undefined
  usage: Usage | undefined
  choices: Choices
  hasFailed = false
  private turn: Turn
  private readonly oldEnding: Turn['ending']
  private readonly signalled = new Emitter<TurnSignal>()
  private readonly conversation: Conversation
  private readonly can: Set<Capability>
  private readonly asking: OpenRequests
  private spawning: Promise<ChatProcess> | undefined
  private process: ChatProcess | undefined
  private driver: ChatDriver | undefined
  private watchdog: NodeJS.Timeout | undefined
  private readonly loading = new AbortController()
  private leaveGate: (() => void) | undefined
  private stopping: Promise<StopEvidence> | undefined

  constructor(
    private readonly services: RunServices,
    private readonly spec: RunSpec,
    private readonly support: ChatSupport,
  ) {
    this.conversationId = spec.resume
    this.usage = spec.usage
    this.choices = spec.choices
    this.oldEnding = spec.outcome && { outcome: spec.outcome }
    this.turn = firstTurn(this.oldEnding)
    this.can = new Set([...support.capabilities, 'clear'])
    this.conversation = services.conversations.of(spec.sessionId)
    this.asking = new OpenRequests(services.requests, spec.sessionId, (titles) =>
      this.signal({ type: 'asking', titles }),
    )
    this.input = new ChatInput({
      conversation: this.conversation,
      signalled: this.signalled,
      turn: () => this.turn,
      signal: (signal) => this.signal(signal),
      driver: () => this.driver,
      takesImages: () => this.can.has('images'),
      steps: () => services.steps(spec.sessionId),
    })
  }

  get status(): Status {
    return statusOfTurn(this.turn)
  }

  get turns(): Turns {
    return this.spec.turns
  }

  get isHeld(): boolean {
    return this.turn.hold !== undefined
  }

  get lock(): Lock | undefined {
    return lockOf(this.turn)
  }

  get capabilities(): Capability[] {
    return [...this.can]
  }

  get tree(): Tree | undefined {
    return this.process?.child.tree
  }

  get pid(): number | undefined {
    return this.process?.child.pid
  }

  get hasOldOutcome(): boolean {
    return this.oldEnding !== undefined && this.turn.ending === this.oldEnding
  }

  async start(): Promise<void> {
    const { gate, folderEnvironment } = this.spec
    // The set-up may yet change what its folder's environment is made from.
    const preparing = folderEnvironment && gate?.hold() ? undefined : this.prepare()
    const request = preparing && (await unlessSlow(this.spec, preparing))
    let hasLeft = false
    const tryGate = (): void => {
      if (this.turn.phase !== 'starting' || hasLeft) return
      if (gate?.hold()) return this.signal({ type: 'held', hold: gate.hold() })
      hasLeft = true
      this.leaveGate?.()
      this.launch(request ?? preparing ?? this.prepare()).catch((error: unknown) =>
        this.fail(`It could not start: ${messageOf(error)}`, false),
      )
    }
    if (gate?.hold()) this.leaveGate = gate.onChange(tryGate)
    tryGate()
  }

  async interrupt(): Promise<void> {
    if (this.lock === 'preparing') return this.input.cancelPreparation()
    if (this.lock !== 'turn' && this.lock !== 'compacting') return
    if (!this.watchdog) this.expect('stop', INTERRUPT_MS)
    // Some agents answer only once the turn has ended, which its state will show.
    this.driver?.interrupt().catch(() => undefined)
    this.asking.withdraw()
  }

  async apply(change: Change): Promise<boolean> {
    const driver = this.lockFor('changing')
    this.expect('apply a change', CHANGE_MS)
    try {
      const isApplied = await driver.apply(change)
      if (isApplied) this.receive({ type: 'setting', change })
      // Otherwise the lock is kept, so that no queued prompt slips in before the new launch.
      if (isApplied) this.signal({ type: 'changed' })
      return isApplied
    } catch (error) {
      this.signal({ type: 'changed' })
      throw new MusterError(
        'failed',
        `${this.spec.provider.name} refused that ${change.setting}: ${messageOf(error)}`,
      )
    }
  }

  /** Keeps every prompt out while `work` runs. */
  async whileLocked<Value>(work: (branching: Branching | undefined) => Promise<Value>): Promise<Value> {
    const { branching } = this.lockFor('changing')
    try {
      return await work(branching)
    } finally {
      this.signal({ type: 'changed' })
    }
  }

  async compact(): Promise<void> {
    await this.lockFor('compacting')
      .compact?.()
      .catch((error: unknown) => {
        this.signal({ type: 'abandoned', outcome: 'failed', detail: messageOf(error) })
        throw error
      })
  }

  stop(failure?: string): Promise<StopEvidence> {
    // A stop without proof is tried again.
    if (this.stopEvidence === 'unverified') this.stopping = this.stopEvidence = undefined
    return (this.stopping ??= this.stopTree(failure))
  }

  private lockFor(lock: Lock): ChatDriver {
    if (!this.driver || this.turn.phase !== 'ready')
      throw new MusterError('conflict', 'The agent is not running.')
    this.signal({ type: 'locked', lock })
    return this.driver
  }

  private prepare(): Promise<BaseRequest> {
    return launchRequest(this.services, this.spec, this.loading.signal)
  }

  private async launch(given: BaseRequest | Promise<BaseRequest>): Promise<void> {
    if (given instanceof Promise) this.signal({ type: 'held', hold: LOADING_ENVIRONMENT })
    const request = given instanceof Promise ? await given : given
    if (this.stopping) return
    this.signal({ type: 'held', hold: undefined })
    await this.connect(request)
  }

  private async connect(request: BaseRequest): Promise<void> {
    const { conversation } = this
    const replayed: ChatEvent[] = []
    const notices: ChatEvent[] = []
    this.expect('start', START_MS)
    try {
      const permissions = Object.keys(this.spec.provider.permissions ?? {}).map((id) => ({ id }))
      conversation.changeOptions({ permissions })
      this.driver = await this.support.start({
        ...request,
        storage: join(this.services.storageFolder, this.spec.provider.id),
        open: (args, env) => this.spawn(request, args, env),
        emit: (event) => {
          if (!this.driver && (event.type === 'notice' || event.type === 'warning')) notices.push(event)
          this.receive(event)
        },
        replay: conversation.isBehind ? (event) => void replayed.push(event) : undefined,
        ask: (question, signal) => this.ask(question, signal),
      })
      if (replayed.length > 0) {
        conversation.replace(replayed, true)
        for (const notice of notices) this.receive(notice)
      }
      conversation.isBehind = false
      this.signal({ type: 'ready' })
    } catch (error) {
      this.fail(`It could not start: ${messageOf(error)}`, false)
    }
  }

  private async spawn(
    { installation, env }: BaseRequest,
    args: string[],
    own?: Environment,
  ): Promise<Channel> {
    if (this.turn.phase !== 'starting') throw new Error('It was stopped.')
    const spec = {
      ...programOf(this.spec, [installation.executable, ...args], { ...env, ...own }),
      label: this.spec.sessionId,
    }
    this.spawning = startChild(this.services.processes.trees, { ...spec, lifetime: 'session' }).then(
      (child) =>
        (this.process = new ChatProcess(child, spec.env, {
          stray: (line) =>
            this.turn.lock &&
            this.receive({
              type: 'notice',
              text: `The agent wrote something outside its protocol: ${line}`,
              isError: true,
            }),
          broken: (reason) => this.fail(reason),
          exited: (exit) => {
            this.exit = exit
            this.fail(describeFailure(exit) ?? 'It exited by itself')
          },
        })),
    )
    const process = await this.spawning
    this.changed.emit()
    return process
  }

  private receive(event: ChatEvent): void {
    const { conversation } = this
    if (this.turn.phase === 'stopping' || this.turn.phase === 'exited') return
    switch (event.type) {
      case 'conversation':
        if (CONVERSATION_ID.test(event.id)) this.conversationId = event.id
        return this.changed.emit()
      case 'cleared':
        conversation.replace([], true)
        this.conversationId = undefined
        this.usage = { rateLimits: this.usage?.rateLimits }
        return this.changed.emit()
      case 'warning':
        return conversation.warn(event.text)
      case 'commands':
        conversation.commands = event.commands
        return
      case 'joined':
        return this.input.joined(event.messageId, event.anchor)
      case 'setting':
        this.choices = { ...this.choices, ...choicesAfter(this.choices, event.change) }
        conversation.changeOptions({ current: { [event.change.setting]: event.change.value } })
        return this.changed.emit()
      case 'left-plan':
        this.choices = { ...this.choices, permissions: this.choices.beforePlan, beforePlan: undefined }
        conversation.changeOptions({ current: { permissions: event.permissions } })
        return this.changed.emit()
      case 'usage':
        this.usage = withUsage(this.usage, event.usage, event.isIncrement)
        return this.changed.emit()
      case 'options':
        conversation.changeOptions(event.options)
        for (const [capability, has] of Object.entries(event.capabilities ?? {}))
          this.can[has ? 'add' : 'delete'](capability as Capability)
        return this.changed.emit()
      case 'turn-ended':
        if (this.turn.lock !== 'turn' && this.turn.lock !== 'compacting') return
        if (event.outcome === 'failed')
          conversation.folder.fold({
            type: 'notice',
            text: event.detail ?? 'The turn failed.',
            isError: true,
          })
        conversation.endTurn()
        this.input.turnEnded()
        if (this.turn.subagents === 0) this.asking.withdraw()
        return this.signal(event)
      case 'turn-started':
      case 'subagents':
      case 'jobs':
        return this.signal(event)
      default:
        conversation.folder.fold(event)
        if (event.type === 'tool' && conversation.folder.activity !== this.turn.activity)
          this.signal({ type: 'activity', activity: conversation.folder.activity })
    }
  }

  private async ask({ toolId, ...question }: Question, signal?: AbortSignal): Promise<Answer | undefined> {
    if (this.stopping) return undefined
    return this.asking.ask({ ...question, itemId: this.conversation.folder.itemOfTool(toolId) }, signal)
  }

  /** Gives the agent until then to be free again. */
  private expect(what: string, usualMs: number): void {
    const ms = patienceMs(usualMs)
    this.watchdog = setTimeout(() => this.fail(`It did not ${what} within ${ms / 1000} s`), ms)
  }

  private fail(reason: string, quotes = true): void {
    if (this.stopping) return
    const words = quotes && this.process?.lastWords()
    const failure = words ? `${reason}: ${words}` : reason
    this.conversation.folder.fold({
      type: 'notice',
      text: `The agent has stopped. ${failure}`,
      isError: true,
    })
    void this.stop(failure)
  }

  private async stopTree(failure?: string): Promise<StopEvidence> {
    // Claude Code would finish its turn before it heeded the end of its input.
    if (this.turn.lock === 'turn') this.driver?.interrupt().catch(() => undefined)
    const prepared = this.input.cancelPreparation()
    this.hasFailed ||= failure !== undefined
    this.leaveGate?.()
    this.loading.abort()
    // Later, so that this call has been recorded by the time that anybody reacts to it.
    await Promise.resolve()
    this.signal({ type: 'stopping', failure })
    this.asking.withdraw()
    this.conversation.endTurn()
    this.input.turnEnded()

    const process = await this.spawning?.catch(() => undefined)
    // Sweeping first closes the pipes that a tool of a crashed agent would hold open.
    const swept = this.hasFailed && this.exit ? await process?.child.tree.stop() : undefined
    const stopped = await process?.child.stop()
    const evidence = swept === 'forced' && stopped === 'clean' ? swept : (stopped ?? 'clean')
    await prepared
    this.exit ??= await Promise.race([
      process?.child.exited,
      delay(EXIT_REPORT_MS, undefined, { ref: false }),
    ])
    rmSync(join(this.services.scratchFolder, this.spec.sessionId), { recursive: true, force: true })
    this.stopEvidence = evidence
    this.signal({ type: 'exited' })
    return evidence
  }

  private signal(signal: TurnSignal): void {
    this.turn = advance(this.turn, signal)
    this.turns.follow(this.status)
    if (this.turn.phase !== 'starting' && !this.lock) {
      clearTimeout(this.watchdog)
      this.watchdog = undefined
    }
    // The queue goes first, so that an agent with a prompt waiting is never shown as idle.
    this.signalled.emit(signal)
    this.changed.emit()
  }
}
