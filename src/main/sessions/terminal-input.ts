import { setTimeout as delay } from 'node:timers/promises'
import type { Lock } from '@shared/chat'
import type { Emitter, Unsubscribe } from '@shared/emitter'
import { MusterError, messageOf } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import type { InputBox } from '../providers/input-box'
import type { Provider } from '../providers/provider'
import type { Terminal } from '../terminals/terminal'
import { AfterActivity } from './after-activity'
import { PREPARATION_PATIENCE_MS, prepareTurn, withContext } from './preparation'
import type { Step } from './preparation'
import { WAITS_FOR, WAITS_FOR_USER } from './prompt-target'
import type { Handover, Prompt, PromptTarget } from './prompt-target'
import { asPaste, asTypedLine } from './prompt-text'
import type { EarlyKeys } from './sleep/early-keys'
import { OwnSettings } from './sleep/own-settings'
import type { Status } from './state'
import { NOTHING_TYPED, afterKeys, withoutReports } from './typing'

/** An agent can look idle for an instant between two turns, and takes a moment to draw a key. */
const CALM_MS = 400
/** Some agents take an Enter right after a paste for part of it. */
const ENTER_AFTER_MS = 150
const ENTER_AGAIN_MS = 1500
const STATE_LAG_MS = 1000
const CONFIRM_MS = 8000
/** Some say that they are ready before they have drawn their input box. */
const BOX_PATIENCE_MS = 10_000
/** On a busy machine, an input box can still look empty this long after keys were typed into it. */
const ECHO_PATIENCE_MS = 2000
const LOADED_LINES = 1000

export interface InputHost {
  terminal: Terminal
  changed: Emitter
  status(): Status
  /** Its hook has ended the turn, and its title has not yet. */
  isWindingDown(): boolean
  /** Who reads the terminal now. Nobody, when that is a plain shell. */
  agent(): Provider | undefined
  /** Brings the status and the agent up to date. */
  refresh(): Promise<void>
  /** The preparation of a turn, unless the agent's own hook waits for it. */
  steps(): Step[]
}

/** Everything that is typed into an agent's terminal: the user's keys, and prompts, which must never mix with them. */
export class TerminalInput implements PromptTarget {
  /** Held from a prompt's preparation until its turn is seen. */
  lock: Lock | undefined
  showsWhenLoaded: RegExp | undefined
  readonly ownSettings = new OwnSettings()
  private preparation: AbortController | undefined
  private typing = NOTHING_TYPED
  private stirredAt = -Infinity
  private typedAt = -Infinity
  private firstReadyAt: number | undefined
  private state: Status['state'] = 'starting'
  private turnsBegun = 0
  private lateStart: (() => void) | undefined
  /** The user's keys, while a prompt is between its paste and its Enter. */
  private deferred: { keys: Uint8Array[]; bytes: number } | undefined
  /** The same, while it wakes. */
  private early: EarlyKeys | undefined

  constructor(private readonly host: InputHost) {
    host.changed.on(() => {
      const { state } = host.status()
      if (state === this.state) return
      if (state === 'busy' && this.state !== 'waiting') this.turnBegan()
      if (state === 'idle' || state === 'unknown') this.firstReadyAt ??= performance.now()
      this.state = state
      this.stirredAt = performance.now()
    })
  }

  /** A hook can tell of a turn before a stronger source shows it. Whoever waits for its end must see it busy first. */
  prompted(): void {
    const { turnsBegun } = this
    if (this.state === 'busy') return
    setTimeout(() => {
      if (this.turnsBegun > turnsBegun) return
      this.turnBegan()
      this.host.changed.emit()
    }, STATE_LAG_MS).unref()
  }

  private turnBegan(): void {
    this.turnsBegun++
    this.lateStart?.()
    this.lateStart = undefined
  }

  type(data: Uint8Array): void {
    // A dialog is answered by the keys that are typed while it shows, and by no earlier one.
    if (this.early && this.state !== 'waiting' && this.state !== 'exited') this.early.add(data)
    else this.press(data)
  }

  typeWhenReady(keys: EarlyKeys): void {
    this.early = keys
    let isTyping = false
    const stopLooking = this.onChange(() => {
      if (this.state === 'exited') return stopLooking()
      if (isTyping) return
      isTyping = true
      void this.typeEarly(keys)
        .catch(() => undefined)
        .finally(() => (this.early ? (isTyping = false) : stopLooking()))
    })
  }

  /** Whether its process can go without taking anything of the user's with it. */
  async holdsNothing(): Promise<boolean> {
    return this.ownSettings.areAsLaunched && !(await this.obstacle('')) && (await this.look()).box === 'empty'
  }

  private async typeEarly(keys: EarlyKeys): Promise<void> {
    if (await this.ownObstacle('')) return
    for (let piece; this.state !== 'waiting' && (piece = keys.takeNext());) {
      this.press(Buffer.from(piece))
      await this.typingShows()
      await delay(ENTER_AFTER_MS)
    }
    if (!keys.isEmpty) return
    this.early = undefined
    this.host.changed.emit()
  }

  /** An agent that is still busy starting would read an Enter together with the keys before it. */
  private async typingShows(): Promise<void> {
    const deadline = performance.now() + ECHO_PATIENCE_MS
    while (this.typing.length > 0 && performance.now() < deadline && (await this.look()).box === 'empty')
      await delay(ENTER_AFTER_MS)
  }

  private press(data: Uint8Array): void {
    if (this.deferred) {
      if (this.deferred.bytes + data.length > LIMITS.pendingInputBytes)
        throw new MusterError('too_large', 'The program is not reading its input.')
      this.deferred.keys.push(data)
      this.deferred.bytes += data.length
      return
    }
    this.host.terminal.write(data)
    const keys = withoutReports(Buffer.from(data).toString())
    if (!keys) return
    this.stirredAt = this.typedAt = performance.now()
    this.ownSettings.noteKeys(keys, this.typing.length === 0 || this.typing.length === Infinity)
    this.lateStart = undefined
    // Keys that answer a dialog do not reach the input box.
    if (this.state !== 'waiting') this.typing = afterKeys(this.typing, keys)
  }

  onChange(listener: () => void): Unsubscribe {
    const looks = new AfterActivity([CALM_MS, ECHO_PATIENCE_MS, BOX_PATIENCE_MS], listener)
    looks.poke()
    const subscriptions = [this.host.changed.on(listener), this.host.terminal.active.on(() => looks.poke())]
    return () => {
      looks.stop()
      for (const unsubscribe of subscriptions) unsubscribe()
    }
  }

  onLateStart(listener: () => void): void {
    this.lateStart = listener
  }

  async obstacle(text: string): Promise<string | undefined> {
    const own = await this.ownObstacle(text)
    if (!own && this.early?.isEmpty) this.early = undefined
    return own ?? (this.early && WAITS_FOR.starting)
  }

  private async ownObstacle(text: string): Promise<string | undefined> {
    const early = this.lock === 'compacting' ? WAITS_FOR.busy : this.stateObstacle()
    if (early) return early
    await delay(Math.max(0, this.stirredAt + CALM_MS - performance.now()))
    if (!(await this.hasLoaded())) return WAITS_FOR.starting
    const { stirredAt } = this
    await this.host.refresh()
    const { box, takesPastes, isFullScreen } = await this.look()
    const agent = this.host.agent()
    const late = this.stateObstacle()
    if (late) return late
    const isStirring = this.stirredAt !== stirredAt || performance.now() - stirredAt < CALM_MS - 10
    const mayLag = performance.now() - this.typedAt < ECHO_PATIENCE_MS
    if (box === 'empty' && !isStirring && !mayLag) this.typing = NOTHING_TYPED
    if (box === 'draft' || this.typing.length > 0) return WAITS_FOR_USER.draft
    // Codex takes a prompt into the turn that is ending, and never answers it.
    const isEnding = this.host.isWindingDown() && performance.now() - stirredAt < BOX_PATIENCE_MS
    if (isStirring || isEnding) return 'Waits for the agent to settle'
    if (agent?.readInput && !box && performance.now() - (this.firstReadyAt ?? 0) < BOX_PATIENCE_MS)
      return WAITS_FOR.starting
    const canBeTyped = !agent?.readInput && !isFullScreen && asTypedLine(text) !== undefined
    return takesPastes || canBeTyped ? undefined : WAITS_FOR_USER.pastes
  }

  async holdsDraft(): Promise<boolean> {
    return (await this.obstacle('')) === WAITS_FOR_USER.draft
  }

  deliver({ text }: Prompt, onSlow: () => void): Promise<Handover> {
    return this.locked('preparing', async () => {
      const steps = this.host.steps()
      if (steps.length === 0) return this.submit(text)
      const { signal } = (this.preparation = new AbortController())
      const slow = setTimeout(onSlow, PREPARATION_PATIENCE_MS)
      try {
        const prompt = withContext(
          text,
          (await prepareTurn(steps, signal).finally(() => clearTimeout(slow))).context,
        )
        const why = await this.obstacle(prompt)
        signal.throwIfAborted()
        return why ? { kept: 'paused', why: `Not sent. ${why}` } : this.submit(prompt)
      } catch (error) {
        return {
          kept: 'paused',
          why: `Not sent. ${signal.aborted ? 'It was interrupted.' : messageOf(error)}`,
        }
      }
    })
  }

  cancelPreparation(): void {
    this.preparation?.abort()
  }

  /** Gives the agent one of its own commands. */
  async command(text: string): Promise<void> {
    const handover = await this.locked('compacting', () => this.submit(text, true))
    if (handover !== 'confirmed')
      throw new MusterError('failed', `The agent was not seen to start on ${text}.`)
  }

  private async hasLoaded(): Promise<boolean> {
    const isOverdue = performance.now() - (this.firstReadyAt ?? 0) > BOX_PATIENCE_MS
    if (isOverdue || this.showsWhenLoaded?.test(await this.host.terminal.read(LOADED_LINES)))
      this.showsWhenLoaded = undefined
    return !this.showsWhenLoaded
  }

  private async locked(lock: Lock, work: () => Promise<Handover>): Promise<Handover> {
    this.lock = lock
    this.host.changed.emit()
    try {
      return await work()
    } finally {
      this.lock = undefined
      this.host.changed.emit()
    }
  }

  private async submit(text: string, isCommand = false): Promise<Handover> {
    const { terminal } = this.host
    const deferred = (this.deferred = { keys: [], bytes: 0 })
    this.lateStart = undefined
    let turnsBefore: number
    try {
      const { takesPastes } = await this.look()
      const typed = isCommand ? text : takesPastes ? asPaste(text) : asTypedLine(text)
      const why = this.stateObstacle()
      if (typed === undefined || why) return { kept: 'queued', why: why ?? WAITS_FOR_USER.pastes }
      this.ownSettings.notePrompt(text)
      terminal.write(Buffer.from(typed))
      await terminal.inputTaken()
      await delay(ENTER_AFTER_MS)
      turnsBefore = this.turnsBegun
      if (!(await this.pressEnter())) {
        this.typing = { ...NOTHING_TYPED, length: Infinity }
        return 'unconfirmed'
      }
    } finally {
      this.deferred = undefined
      if (this.state !== 'exited') for (const keys of deferred.keys) this.type(keys)
    }
    this.stirredAt = performance.now()
    return this.state === 'unknown' ? this.watchSilentAgent(turnsBefore) : this.confirm(turnsBefore)
  }

  private async watchSilentAgent(turnsBefore: number): Promise<'confirmed' | 'unseen'> {
    return (await this.turnBegins(turnsBefore, ENTER_AGAIN_MS)) ? 'confirmed' : 'unseen'
  }

  private async confirm(turnsBefore: number): Promise<'confirmed' | 'unconfirmed'> {
    const { stirredAt } = this
    for (let waited = 0; waited < CONFIRM_MS && this.state !== 'exited'; waited += ENTER_AGAIN_MS) {
      if (await this.turnBegins(turnsBefore, ENTER_AGAIN_MS)) return 'confirmed'
      // Only where the prompt is seen to be still in the box, and nothing else has happened since.
      if ((await this.look()).box === 'draft' && this.stirredAt === stirredAt) await this.pressEnter()
    }
    return this.turnsBegun > turnsBefore ? 'confirmed' : 'unconfirmed'
  }

  /** Never into a dialog, where it would approve, and never into the shell that an agent has left behind. */
  private async pressEnter(): Promise<boolean> {
    await this.host.refresh()
    if (this.stateObstacle()) return false
    this.host.terminal.write(Buffer.from('\r'))
    return true
  }

  private turnBegins(turnsBefore: number, withinMs: number): Promise<boolean> {
    return new Promise((resolve) => {
      const finish = (): void => {
        clearTimeout(timer)
        unsubscribe()
        resolve(this.turnsBegun > turnsBefore)
      }
      const timer = setTimeout(finish, this.turnsBegun > turnsBefore ? 0 : withinMs)
      const unsubscribe = this.host.changed.on(() => this.turnsBegun > turnsBefore && finish())
    })
  }

  private stateObstacle(): string | undefined {
    const { state } = this.host.status()
    if (state !== 'exited' && !this.host.agent()) return WAITS_FOR_USER.agent
    return state === 'idle' || state === 'unknown' ? undefined : WAITS_FOR[state]
  }

  private async look(): Promise<{ box: InputBox; takesPastes: boolean; isFullScreen: boolean }> {
    const { text, ...modes } = await this.host.terminal.inspect()
    return { ...modes, box: this.host.agent()?.readInput?.(text) }
  }
}
