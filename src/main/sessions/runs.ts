import { isAgent } from '@shared/agents'
import type { Lock } from '@shared/chat'
import { Emitter } from '@shared/emitter'
import { MusterError, messageOf } from '@shared/errors'
import type { Session, StopEvidence } from '@shared/model'
import type { Records } from '../store/records'
import type { Store } from '../store/store'
import type { Terminal } from '../terminals/terminal'
import { ChatRun } from './chat/chat-run'
import { describeRun } from './describe-run'
import type { TaskEnvironment } from './task-environment'
import { readImages, withMentions } from './prompt-images'
import { fitsCommandLine } from './prompt-text'
import type { PromptQueue } from './prompt-queue'
import type { Run, RunServices, RunSpec } from './run'
import { recipeSchema } from './recipe'
import type { Recipe } from './recipe'
import { SavedScreens, savedScreenSchema } from './saved-screens'
import { withRun } from './session-view'
import type { EarlyKeys } from './sleep/early-keys'
import { SleepingRun } from './sleep/sleeping-run'
import { TerminalRun } from './terminal-run'
import { Turns } from './turns'
import type { TurnEnd } from './turns'

export const DEFAULT_SIZE = { cols: 120, rows: 32 }
/** A program that reports in a tight loop gets this many changes logged in each gap, and always its last word. */
const PUBLISH_BURST = 8
const PUBLISH_GAP_MS = 50

/** Each holds its screen in memory. Older ones are read from the disk when they are next opened. */
const MOST_ENDED_TERMINALS = 10

const NO_EXIT = { code: null, signal: null }

interface Whose {
  sessionId: string
  taskId?: string
}
type Start = Pick<RunSpec, 'size' | 'resume' | 'earlier' | 'outcome' | 'waking'>

/** The run behind each session: starts it, keeps the session's record up to date with it, and ends it. */
export class Runs {
  readonly turnBegan = new Emitter<Whose>((error) => this.log(`Could not act on a turn: ${messageOf(error)}`))
  /** The one signal that a turn is over. It comes before any queued prompt is sent, and just before the session shows it. */
  readonly turnEnded = new Emitter<Whose & TurnEnd>((error) =>
    this.log(`Could not act on a turn: ${messageOf(error)}`),
  )
  readonly recipes: Records<Recipe>
  /** Sessions whose first prompt the agent has not taken yet. */
  private readonly unprompted = new Set<string>()
  private readonly ended = new Set<string>()
  private readonly runs = new Map<string, Run>()
  private readonly revived = new Map<string, Terminal>()
  private readonly launching = new Map<string, { taskId?: string; done: Promise<unknown> }>()
  /** Those that are being replaced, whose end is no news. */
  private readonly leaving = new WeakSet<Run>()
  private readonly screens: SavedScreens

  constructor(
    private readonly store: Store,
    private readonly services: RunServices,
    private readonly prompts: PromptQueue,
    private readonly environmentOf: (taskId: string) => TaskEnvironment,
    private readonly log: (line: string) => void,
  ) {
    this.recipes = store.records('recipes', recipeSchema)
    this.screens = new SavedScreens(store.records('screens', savedScreenSchema), log)
  }

  get(id: string): Run | undefined {
    return this.runs.get(id)
  }

  inTerminal(id: string): TerminalRun | undefined {
    const run = this.runs.get(id)
    return run instanceof TerminalRun ? run : undefined
  }

  sleeping(id: string): SleepingRun | undefined {
    const run = this.runs.get(id)
    return run instanceof SleepingRun && run.status.state === 'idle' ? run : undefined
  }

  isLaunching(id: string): boolean {
    return this.launching.has(id)
  }

  lockOf(id: string): Lock | undefined {
    return this.launching.has(id) ? 'changing' : this.runs.get(id)?.lock
  }

  /** Waits for the launches that are under way: a task's, one session's, or all. */
  async launches(of?: string): Promise<void> {
    await Promise.all(
      [...this.launching].flatMap(([id, { taskId, done }]) =>
        !of || of === id || of === taskId ? done : [],
      ),
    )
  }

  forgetTrouble(id: string): void {
    const run = this.runs.get(id)
    if (run) run.turns.trouble = undefined
    if (this.store.sessions.find(id)?.trouble) this.store.sessions.observe(id, { trouble: undefined })
  }

  /** Its next launch is given this, as its first was. */
  repeatFirstPrompt(id: string, prompt: string): void {
    this.recipes.set(id, { args: [], ...this.recipes.get(id), prompt })
  }

  forgetFirstPrompt(id: string): void {
    const recipe = this.recipes.get(id)
    this.unprompted.delete(id)
    if (recipe?.prompt) this.recipes.set(id, { ...recipe, prompt: undefined })
  }

  terminal(id: string): Terminal {
    const { exit = NO_EXIT, mode } = this.store.sessions.get(id)
    if (mode === 'chat')
      throw new MusterError('unsupported', 'That session is in chat mode, and has no terminal.')
    const known = this.inTerminal(id)?.terminal ?? this.revived.get(id)
    if (known) return known
    const terminal = this.screens.revive(id, this.services.mirrors, this.services.scrollback())
    this.revived.set(id, terminal)
    // Its next process takes it over, viewers and all.
    if (this.sleeping(id)) return terminal
    terminal.end(exit)
    this.noteEnded(id)
    return terminal
  }

  launch(session: Session, recipe: Recipe, start: Start): Promise<Session> {
    return this.track(session, this.begin(session, recipe, start))
  }

  /** Launches a session again, as it is given, on its own conversation. A run that is still alive is ended first. */
  relaunch(session: Session): Promise<Session> {
    const { id, outcome } = session
    const recipe = this.recipes.get(id) ?? { args: [] }
    const { state, mode } = this.store.sessions.get(id)
    const terminal = mode === 'terminal' ? this.terminal(id) : undefined
    const isShell = this.services.catalogue.get(session.provider).kind === 'shell'
    // An agent draws its own conversation again.
    const from =
      isShell && terminal
        ? { earlier: () => terminal.snapshot(Infinity) }
        : { resume: session.conversationId }
    const begin = (): Promise<Session> =>
      this.begin(session, recipe, { size: terminal?.size ?? DEFAULT_SIZE, outcome, ...from })
    const old = this.runs.get(id)
    return this.track(session, old && state !== 'exited' ? this.replace(id, old, begin) : begin())
  }

  saveScreen(id: string): Promise<void> {
    return this.screens.saveNow(id)
  }

  /** Ends its process, if it has one, and leaves it `idle`. */
  sleep(id: string): Session {
    const session = this.store.sessions.get(id)
    const [former, terminal] = [this.runs.get(id), this.inTerminal(id)?.terminal]
    // Its screen stays as it was before it was told to end.
    this.runs.delete(id)
    this.release(id)
    const run = new SleepingRun(session, this.turnsOf(session), former, () => this.wakeSoon(id))
    this.runs.set(id, run)
    void run.fallenAsleep.then(() => terminal?.dispose())
    run.changed.on(() => {
      if (this.runs.get(id) === run && !this.sleeping(id)) this.revived.get(id)?.end(NO_EXIT)
      this.publish(id, run)
    })
    this.keepUntypedKeys(id, run, run.keys)
    this.publish(id, run)
    this.prompts.attach(id, run.input)
    return this.store.sessions.get(id)
  }

  /** Does nothing to one that is not asleep. */
  async wake(id: string): Promise<void> {
    const run = this.sleeping(id)
    if (!run || this.launching.has(id)) return this.launches(id)
    const begin = async (): Promise<Session> => {
      await run.fallenAsleep
      if (!this.sleeping(id)) return this.store.sessions.get(id)
      const session = this.store.sessions.get(id)
      const terminal = session.mode === 'terminal' ? this.terminal(id) : undefined
      const { conversationId: resume, outcome } = session
      const start = {
        size: terminal?.size ?? DEFAULT_SIZE,
        resume,
        outcome,
        waking: { terminal, keys: run.keys },
      }
      return this.begin(session, this.recipes.get(id) ?? { args: [] }, start)
    }
    await this.track(this.store.sessions.get(id), begin()).catch((error: unknown) => {
      if (this.runs.get(id) === run) {
        this.revived.get(id)?.dispose()
        this.revived.delete(id)
        run.end('clean', `Could not be woken: ${messageOf(error)}`)
      }
      throw error
    })
  }

  /** A failure shows on the session. */
  wakeSoon(id: string): void {
    if (this.sleeping(id)) this.wake(id).catch(() => undefined)
  }

  async stop(id: string): Promise<{ session: Session; stop: StopEvidence }> {
    await this.launching.get(id)?.done
    const before = this.store.sessions.get(id)
    const run = this.runs.get(id)
    const stop = (await run?.stop()) ?? before.stop ?? 'clean'
    if (run) this.publish(id, run)
    await this.screens.settled(id)
    return { session: this.store.sessions.find(id) ?? before, stop }
  }

  /** For a session that is being removed. */
  delete(id: string): void {
    this.release(id)
    this.unprompted.delete(id)
  }

  private track({ id, taskId }: Session, launched: Promise<Session>): Promise<Session> {
    const settled = launched.finally(() => this.launching.delete(id))
    this.launching.set(id, { taskId, done: settled.catch(() => undefined) })
    return settled
  }

  private async replace(id: string, old: Run, begin: () => Promise<Session>): Promise<Session> {
    this.leaving.add(old)
    try {
      this.store.sessions.update(id, {
        state: 'starting',
        evidence: 'process',
        lock: 'changing',
        since: Date.now(),
      })
      if ((await old.stop()) === 'unverified')
        throw new MusterError(
          'failed',
          'The agent could not be shown to have ended, so it was not started again.',
        )
      return await begin()
    } catch (error) {
      this.leaving.delete(old)
      this.publish(id, old)
      throw error
    }
  }

  private async begin(given: Session, recipe: Recipe, start: Start): Promise<Session> {
    const { id, taskId, mode } = given
    const task = taskId === undefined ? undefined : this.environmentOf(taskId)
    const launch = describeRun(this.services, given, recipe, task)
    const { provider, cwd } = launch
    const { conversations } = this.services
    const isNew = !this.store.sessions.find(id)
    const chat = mode === 'chat' ? provider.chat : undefined
    // A first prompt that is no argument is a prompt like any other.
    const isQueued = Boolean(chat) || (provider.kind !== 'shell' && !fitsCommandLine(recipe.prompt))
    const spec: RunSpec = {
      ...launch,
      ...(isQueued && !chat && { prompt: undefined }),
      ...start,
      turns: this.turnsOf(given),
      // Once the fork has an id of its own, that is what goes on.
      fork: start.resume ? undefined : recipe.fork,
      // Or, after a kill, a start would find no session, and run its command or its prompt again.
      beforeSpawn: () => {
        if (!isNew) return
        const expectsTurn = Boolean(recipe.prompt) || undefined
        this.store.sessions.put({ ...given, projectId: task?.projectId, cwd, expectsTurn }, () =>
          this.recipes.set(id, recipe),
        )
      },
    }
    if (start.resume) await this.services.refuseIfHeld(id, provider, start.resume, recipe.home)
    if (chat && (spec.fork ?? start.resume) && isNew) conversations.of(id).isBehind = true
    const images = chat && recipe.prompt ? readImages(recipe.images) : []
    const run = chat ? new ChatRun(this.services, spec, chat) : new TerminalRun(this.services, spec)
    try {
      await run.start()
    } catch (error) {
      if (isNew && this.store.sessions.find(id)) this.store.sessions.remove(id)
      throw error
    }

    if (start.waking) {
      this.revived.delete(id)
      this.keepUntypedKeys(id, run, start.waking.keys)
    }
    this.release(id)
    this.runs.set(id, run)
    this.follow(id, run)
    this.unprompted[recipe.prompt && !isQueued ? 'add' : 'delete'](id)
    try {
      const text =
        isQueued &&
        recipe.prompt?.trim() &&
        (chat ? recipe.prompt : withMentions(recipe.prompt, recipe.images ?? []))
      const first = text ? this.prompts.draft(id, text, images) : undefined
      const current = this.store.sessions.find(id)
      const waiting = current?.queue
      // Opening it both wakes it and marks it as read.
      const base = (start.waking && current) || given
      const queue = first ? [...(waiting ?? []), first.prompt] : waiting
      const session = this.view({ ...base, projectId: task?.projectId, cwd, queue, wish: 'running' }, run)
      // The prompt leaves the recipe in the write that queues it, or a kill would lose it.
      this.store.sessions.put(session, () => {
        first?.keep()
        this.recipes.set(id, isQueued ? { ...recipe, prompt: undefined } : recipe)
        if (!isQueued && recipe.prompt) this.prompts.noteSent(id, { text: recipe.prompt })
        if (!chat && run.capabilities.includes('switchMode')) conversations.of(id).isBehind = true
      })
    } catch (error) {
      // Nothing runs that a later engine would know nothing of.
      await run.stop()
      if (this.store.sessions.find(id)) this.publish(id, run)
      else this.release(id)
      throw error
    }
    this.prompts.attach(id, run.input)
    const session = this.store.sessions.get(id)
    if (taskId && isAgent(session) && !start.waking)
      this.store.timeline.add(
        taskId,
        'agent',
        `${session.name} ${start.resume ? 'was resumed' : 'was started'}.`,
      )
    return this.store.sessions.get(id)
  }

  /** If it ends before it has taken them, they become a paused prompt. */
  private keepUntypedKeys(id: string, run: Run, keys: EarlyKeys): void {
    run.changed.on(() => {
      const text = run.status.state === 'exited' && keys.takeText()
      if (text) this.prompts.keepPaused(id, text, 'Typed while it was asleep, and not sent')
    })
  }

  private view(before: Session, run: Run): Session {
    const session = withRun(before, run, Date.now())
    const { id, state, queue } = session
    const hasBegun = state === 'idle' || state === 'busy' || state === 'unknown'
    const hasEndedItself = state === 'exited' && (!run.turns.wasStopped || run.hasFailed)
    const expectsTurn = run.isHeld || (this.unprompted.has(id) && !hasBegun) || undefined
    const wasStoppedFirst =
      state === 'exited' &&
      before.state !== 'exited' &&
      !hasEndedItself &&
      expectsTurn &&
      (this.unprompted.has(id) || queue)
    if (wasStoppedFirst) session.trouble = run.turns.trouble ??= { kind: 'cut-off' }
    return { ...session, expectsTurn, wish: hasEndedItself ? 'stopped' : before.wish }
  }

  private turnsOf({ id: sessionId, taskId, role, provider, trouble, outcome }: Session): Turns {
    const turns = new Turns({ trouble: provider === 'shell' ? undefined : trouble, outcome })
    const isNews = (): boolean => {
      const run = this.runs.get(sessionId)
      // Whatever the rate of its reports, the session shows this before anybody who waits for it looks.
      if (run?.turns === turns) queueMicrotask(() => this.publish(sessionId, run))
      return !role && (provider !== 'shell' || run?.guest !== undefined)
    }
    turns.began.on(() => isNews() && this.turnBegan.emit({ sessionId, taskId }))
    turns.ended.on((end) => isNews() && this.turnEnded.emit({ sessionId, taskId, ...end }))
    return turns
  }

  private noteEnded(id: string): void {
    this.ended.delete(id)
    this.ended.add(id)
    for (const old of [...this.ended].slice(0, -MOST_ENDED_TERMINALS)) {
      const terminal = this.inTerminal(old)?.terminal ?? this.revived.get(old)
      if (terminal?.isViewed || this.launching.has(old)) continue
      this.ended.delete(old)
      if (this.store.sessions.find(old)?.state !== 'exited') continue
      this.release(old)
      this.prompts.detach(old)
    }
  }

  private follow(id: string, run: Run): void {
    let burst = 0
    let gap: NodeJS.Timeout | undefined
    let published = run.status.state
    run.changed.on(() => {
      gap ??= setTimeout(() => {
        if (burst > PUBLISH_BURST) this.publish(id, run)
        gap = undefined
        burst = 0
      }, PUBLISH_GAP_MS)
      // A chat agent's state moves only with its turns, and a caller may act on it at once.
      const isUrgent = run instanceof ChatRun && run.status.state !== published
      if (++burst > PUBLISH_BURST && !isUrgent) return
      published = run.status.state
      this.publish(id, run)
    })
    if (run instanceof TerminalRun) this.screens.keep(id, run.terminal)
  }

  private publish(id: string, run: Run): void {
    const before = this.store.sessions.find(id)
    if (!before || this.runs.get(id) !== run || this.leaving.has(run)) return
    try {
      const session = this.store.sessions.observe(id, this.view(before, run))
      if (session.stop && session.stop !== 'unverified' && !before.stop)
        void this.screens.settled(id).then(() => this.noteEnded(id))
      const hasBegun =
        session.state !== before.state && (session.state === 'busy' || session.state === 'unknown')
      const recipe = (hasBegun || session.outcome === 'done') && this.recipes.get(id)
      if (recipe) this.unprompted.delete(id)
      if (recipe && recipe.fork && session.conversationId)
        this.recipes.set(id, { ...recipe, fork: undefined, prompt: undefined })
      // Until the agent has taken the first prompt, a resume sends it again.
      else if (recipe && recipe.prompt) this.recipes.set(id, { ...recipe, prompt: undefined })
    } catch (error) {
      this.log(`Could not save the state of a session: ${messageOf(error)}`)
    }
  }

  private release(id: string): void {
    ;(this.inTerminal(id)?.terminal ?? this.revived.get(id))?.dispose()
    this.runs.delete(id)
    this.revived.delete(id)
    this.screens.release(id)
  }
}
