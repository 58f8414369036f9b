import { randomUUID } from 'node:crypto'
import { basename } from 'node:path'
import { isAgent, isAtWork } from '@shared/agents'
import type { Image } from '@shared/chat'
import type { Params, Result } from '@shared/contract'
import { Emitter } from '@shared/emitter'
import { MusterError } from '@shared/errors'
import type { Session, StopEvidence } from '@shared/model'
import type { Profile } from '@shared/settings'
import type { TreeRecord } from '../processes/tree'
import { applyProfile } from '../providers/profiles'
import { isSandboxed, refuseIfTooOld } from '../providers/confinement'
import type { Provider } from '../providers/provider'
import type { Store } from '../store/store'
import { carryOn } from './carry-on'
import type { Manner } from './carry-on'
import { checkLaunch } from './check-launch'
import { Controls } from './controls'
import type { TaskEnvironment } from './task-environment'
import { PromptQueue } from './prompt-queue'
import { Restorer } from './restore'
import type { RunServices } from './run'
import { DEFAULT_SIZE, Runs } from './runs'
import { recallTrees } from './session-processes'
import { Sleeper } from './sleep/sleeper'
import { cutOff, orphaned } from './session-view'

interface Extras extends Pick<Session, 'parentId' | 'depth'> {
  id?: string
  resume?: string
  fork?: string
  home?: string
  /** Files, for the first prompt. */
  images?: string[]
  /** A command from `muster.json`, as opposed to an agent. */
  job?: Pick<Session, 'role' | 'name'> & { detail: string }
}

/** The life of every session: create, prompt, resume, stop and remove. */
export class Sessions {
  readonly runs: Runs
  readonly restorer: Restorer
  readonly prompts: PromptQueue
  readonly controls: Controls
  readonly sleeper: Sleeper
  /** With the id of a session that is about to go on with a turn that did not finish. */
  readonly carryingOn = new Emitter<string>()

  constructor(
    private readonly store: Store,
    private readonly services: RunServices,
    environmentOf: (taskId: string) => TaskEnvironment,
    log: (line: string) => void,
  ) {
    this.prompts = new PromptQueue(store, services.conversations, log)
    this.runs = new Runs(store, services, this.prompts, environmentOf, log)
    this.sleeper = new Sleeper(store, this.runs, services, log)
    this.restorer = new Restorer(store, this.runs, this.prompts, services.catalogue, this.sleeper)
    this.controls = new Controls(store, this.runs, services)
    store.lifetime.own(
      this.runs.turnBegan.on(({ sessionId }) => this.prompts.turnBegan(sessionId)),
      this.runs.turnEnded.on(({ sessionId, outcome, wasInTurn }) => {
        // An agent that fails before it has been given anything has had no turn.
        if (wasInTurn || (outcome === 'failed' && this.prompts.ofLastTurn(sessionId)))
          this.prompts.turnEnded(sessionId, outcome)
      }),
    )
    for (const session of store.sessions.all()) {
      if (session.state === 'exited') continue
      store.sessions.observe(session.id, orphaned(Date.now()))
      if (session.taskId) recallTrees(store, services.processes.trees, session.taskId)
      this.noteCutOff(session, 'Cut off when Muster ended unexpectedly')
      if (session.mode === 'chat') services.conversations.of(session.id).mend()
    }
  }

  /** Refuses what `create` would, as far as that can be known beforehand, and starts nothing. */
  async locate(params: Params<'sessions.create'>): Promise<Provider> {
    const { provider, profile } = this.resolve(params)
    const installation = await this.services.catalogue.locate(
      provider,
      params.cwd,
      params.command?.[0],
      profile && applyProfile(profile, provider).env,
    )
    if (this.isSandboxed(params))
      await Promise.all([refuseIfTooOld(provider, installation), this.services.sandboxes.refuseIfLacking()])
    return provider
  }

  /** Of a session, or of one that is asked for. */
  isSandboxed({
    permissions,
    beforePlan,
    profile,
  }: Pick<Session, 'permissions' | 'beforePlan' | 'profile'>): boolean {
    const usual = this.services.catalogue.permissionsOf(profile)
    return isSandboxed({ permissions: permissions ?? usual, beforePlan: beforePlan ?? usual })
  }

  /** The part of that which needs no look at the disk. */
  check(params: Params<'sessions.create'>): void {
    this.resolve(params)
  }

  private resolve(params: Params<'sessions.create'>): { provider: Provider; profile?: Profile } {
    const { catalogue } = this.services
    const profile = params.profile === undefined ? undefined : catalogue.profile(params.profile)
    const providerId = params.provider ?? profile?.provider
    if (!providerId || (profile && profile.provider !== providerId))
      throw new MusterError(
        'invalid',
        'A session needs a "provider", or a "profile" and no other provider than its own.',
      )
    const provider = catalogue.get(providerId)
    checkLaunch(params, provider, profile)
    return { provider, profile }
  }

  async create(
    params: Params<'sessions.create'>,
    { id = randomUUID(), resume, fork, home, job, images, ...lineage }: Extras = {},
  ): Promise<Session> {
    const { taskId, cwd = '', mode = 'terminal', prompt, model, reasoning, command, args = [] } = params
    const { provider, profile } = this.resolve(params)
    // A fork, a hand-off or a further agent names no mode, and must not leave its task's sandbox for that.
    const isHeld = provider.oldestSandboxed && this.store.tasks.find(taskId ?? '')?.isSandboxed
    const usual = isHeld && !profile?.permissions ? 'sandboxed' : undefined
    const { permissions = usual } = params

    const now = Date.now()
    const session: Session = {
      id,
      provider: provider.id,
      mode,
      taskId,
      cwd,
      model,
      reasoning,
      permissions,
      beforePlan: permissions === 'plan' ? usual : undefined,
      ...lineage,
      profile: profile?.name,
      role: job?.role,
      name:
        job?.name ??
        profile?.name ??
        (provider.kind === 'custom' && command?.[0] ? basename(command[0]) : provider.name),
      state: 'starting',
      evidence: 'process',
      wish: 'running',
      unread: false,
      since: now,
      createdAt: now,
    }
    const recipe = {
      program: command?.[0],
      args: [...(command?.slice(1) ?? []), ...args],
      prompt: prompt || undefined,
      images,
      job: job?.detail,
      fork,
      home,
    }
    const size = { cols: params.cols ?? DEFAULT_SIZE.cols, rows: params.rows ?? DEFAULT_SIZE.rows }
    return this.runs.launch(session, recipe, { size, resume })
  }

  /** Starts an exited session again on its own conversation. For a shell whose agent died, starts that agent. */
  async resume(id: string): Promise<Session> {
    if (this.runs.sleeping(id)) return this.ensureRunning(id)
    const session = this.store.sessions.get(id)
    const shell = this.runs.inTerminal(id)
    if (session.state !== 'exited' && shell?.guest?.exited) {
      const { provider, argv } = shell.guest
      const where = session.taskId ? { taskId: session.taskId } : { cwd: session.cwd }
      const command = provider.kind === 'agent' ? undefined : argv
      const successor = await this.create(
        { provider: provider.id, command, ...where },
        { resume: shell.conversationId },
      )
      shell.forgetGuest()
      this.runs.forgetTrouble(id)
      this.prompts.move(id, successor.id)
      return this.store.sessions.get(successor.id)
    }
    if (session.state !== 'exited' || this.runs.isLaunching(id))
      throw new MusterError('conflict', 'That session is still running, so there is nothing to resume.')
    if (session.role)
      throw new MusterError(
        'unsupported',
        `${session.name} is started from its task, with what muster.json says now.`,
      )
    return this.runs.relaunch({ ...session, unread: false, outcome: undefined })
  }

  /** Whatever state it is in, it runs afterwards. */
  async ensureRunning(id: string): Promise<Session> {
    if (this.store.sessions.get(id).state === 'stopping') await this.runs.stop(id)
    while (this.runs.isLaunching(id)) await this.runs.launches(id)
    if (this.runs.sleeping(id)) await this.runs.wake(id)
    this.sleeper.stir(id)
    const session = this.store.sessions.get(id)
    return session.state === 'exited' ? this.resume(id) : session
  }

  /** The same, but for a shell it is the agent that ran there by hand, as a session of its own. */
  ensureAgentRuns(id: string): Promise<Session> {
    const session = this.store.sessions.get(id)
    if (session.state !== 'exited' && session.guest?.exited) return this.resume(id)
    return this.ensureRunning((session.state === 'exited' && this.restorer.takeGuestOf(session)?.id) || id)
  }

  carryOn(id: string, manner: Manner = {}): Promise<Session> {
    this.carryingOn.emit(id)
    return carryOn(
      { store: this.store, sessions: this, conversations: this.services.conversations },
      id,
      manner,
    )
  }

  dismiss(id: string): Session {
    const { queue = [], state } = this.store.sessions.get(id)
    for (const prompt of queue)
      if (prompt.status === 'paused' || prompt.status === 'unconfirmed' || state === 'exited')
        this.prompts.remove(id, prompt.id)
    if (state === 'exited') this.runs.forgetFirstPrompt(id)
    this.runs.forgetTrouble(id)
    return this.store.sessions.update(id, {
      unread: false,
      ...(state === 'exited' && { expectsTurn: undefined }),
    })
  }

  prompt(
    id: string,
    text: string,
    { images = [], steer }: { images?: Image[]; steer?: boolean } = {},
  ): Promise<Result<'sessions.prompt'>> {
    const { provider, guest, role, name, capabilities } = this.running(id)
    if (role || (this.services.catalogue.get(provider).kind === 'shell' && !guest))
      throw new MusterError(
        'unsupported',
        'No agent runs in that session, and a shell would run a prompt as a command.',
      )
    if (images.length > 0 && !capabilities?.includes('images'))
      throw new MusterError('unsupported', `${name} takes no images here.`)
    return steer ? this.prompts.steer(id, text, images) : this.prompts.add(id, text, images)
  }

  /** Sends a chat message that is marked as not sent. */
  retry(id: string, itemId: string): Promise<Result<'sessions.prompt'>> {
    const { queue } = this.running(id)
    const { conversations } = this.services
    const item = conversations.of(id).find(itemId)
    if (item?.kind !== 'user' || item.status !== 'not-sent' || queue?.some((queued) => queued.id === itemId))
      throw new MusterError('not_found', 'That message has already been sent.')
    // Where the conversation has gone on, it is said anew at the end.
    const isLast =
      conversations
        .of(id)
        .page()
        .items.findLast(({ kind }) => kind !== 'notice')?.id === itemId
    if (isLast) return this.prompts.add(id, item.text, conversations.images(id).get(itemId), itemId)
    const sent = this.prompts.add(id, item.text, conversations.images(id).get(itemId))
    conversations.of(id).update({
      id: itemId,
      position: item.position,
      at: item.at,
      kind: 'notice',
      text: 'A message was sent later, below.',
    })
    return sent
  }

  /** The user's own keys. */
  type(id: string, data: Uint8Array): void {
    const [input, sleeping] = [this.runs.inTerminal(id)?.input, this.runs.sleeping(id)]
    this.sleeper.stir(id)
    if (input) input.type(data)
    else if (sleeping && this.store.sessions.get(id).mode === 'terminal') {
      sleeping.keys.add(data)
      if (!sleeping.keys.isEmpty) this.runs.wakeSoon(id)
    } else this.runs.terminal(id).write(data)
  }

  async interrupt(id: string): Promise<Session> {
    this.store.sessions.get(id)
    await this.runs.get(id)?.interrupt()
    return this.store.sessions.get(id)
  }

  async stop(id: string): Promise<{ session: Session; stop: StopEvidence }> {
    if (this.runs.isLaunching(id)) await this.runs.launches(id)
    const { limit } = this.store.sessions.get(id)
    const session = this.store.sessions.observe(id, {
      wish: 'stopped',
      limit: limit && { ...limit, continues: false },
    })
    if (isAtWork(session)) this.restorer.noteGuests([session])
    return this.runs.stop(id)
  }

  /** Stops a task's sessions, including any that is about to start. */
  async stopAll(taskId: string): Promise<StopEvidence[]> {
    await this.runs.launches(taskId)
    return this.stopThese(this.store.sessions.of(taskId))
  }

  async stopEvery(): Promise<StopEvidence[]> {
    const { sessions } = this.store
    // At once, so that nothing is restored meanwhile.
    for (const { id } of sessions.all()) sessions.observe(id, { wish: 'stopped' })
    await this.runs.launches()
    return this.stopThese(sessions.all())
  }

  private stopThese(own: Session[]): Promise<StopEvidence[]> {
    for (const { id } of own) this.store.sessions.observe(id, { wish: 'stopped' })
    return Promise.all(
      own.filter(({ id }) => this.runs.get(id)).map(async ({ id }) => (await this.stop(id)).stop),
    )
  }

  /** Stops every session, and leaves their wishes as they are. */
  async shutDown(): Promise<void> {
    this.prompts.close()
    this.sleeper.close()
    this.restorer.close()
    const running = this.store.sessions.all().filter(({ id }) => this.runs.get(id))
    await Promise.all(running.map(({ id }) => this.runs.stop(id)))
    for (const was of running) if (was.state !== 'exited') this.noteCutOff(was, 'Cut off when Muster quit')
    this.services.requests.close()
    this.services.conversations.close()
  }

  async removeAll(taskId: string): Promise<void> {
    await Promise.all(this.store.sessions.of(taskId).map(({ id }) => this.remove(id)))
  }

  async remove(id: string): Promise<void> {
    const { stop } = await this.stop(id)
    if (stop === 'unverified')
      throw new MusterError(
        'failed',
        'Some of the processes of this session could not be ended, so it was kept.',
      )
    if (!this.store.sessions.find(id)) return
    this.store.sessions.remove(id, () => {
      this.prompts.detach(id)
      this.runs.delete(id)
      this.services.conversations.delete(id)
    })
  }

  private noteCutOff(was: Session, detail: string): void {
    if (isAgent(was) && was.state === 'unknown' && this.store.sessions.find(was.id))
      return void this.store.sessions.observe(was.id, { evidence: 'none' })
    const changes = cutOff(was, Boolean(this.runs.recipes.get(was.id)?.prompt ?? was.queue), detail)
    if (!changes || !this.store.sessions.find(was.id)) return
    this.store.sessions.observe(was.id, changes)
    if (!was.expectsTurn) this.prompts.turnEnded(was.id, 'cut-off')
    if (was.taskId) this.store.timeline.add(was.taskId, 'turn', `${was.guest?.name ?? was.name}: ${detail}.`)
  }

  /** Rejects if something else is writing to a conversation that this session would go on in. */
  refuseIfHeld(id: string, conversationId: string): Promise<void> {
    const provider = this.services.catalogue.get(this.store.sessions.get(id).provider)
    return this.services.refuseIfHeld(id, provider, conversationId, this.runs.recipes.get(id)?.home)
  }

  treeOf(id: string): TreeRecord | undefined {
    return this.runs.get(id)?.tree?.record
  }

  private running(id: string): Session {
    const session = this.store.sessions.get(id)
    const { state, guest, name } = session
    if (state === 'exited' || state === 'stopping' || guest?.exited)
      throw new MusterError('conflict', `${guest?.name ?? name} is not running. Resume it first.`)
    return session
  }
}
