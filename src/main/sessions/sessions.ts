import { randomUUID } from 'node:crypto'
import { basename, isAbsolute } from 'node:path'
import type { Params, Result } from '@shared/contract'
import { MusterError, messageOf } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import type { Session, StopEvidence } from '@shared/model'
import { formatBytes } from '@shared/text'
import type { TreeRecord } from '../processes/tree'
import { applyProfile } from '../providers/profiles'
import { isFolder } from '../store/files'
import type { Shelf } from '../store/shelf'
import type { Store } from '../store/store'
import type { Terminal } from '../terminals/terminal'
import type { Place } from './place'
import { PromptQueue } from './prompt-queue'
import { Restorer } from './restore'
import { SavedScreens } from './saved-screens'
import { isAtWork, orphaned, withRun } from './session-view'
import { TerminalRun } from './terminal-run'
import type { RunServices, RunSpec } from './terminal-run'

const DEFAULT_SIZE = { cols: 120, rows: 32 }
/** A program that reports in a tight loop gets this many changes logged in each gap, and always its last word. */
const PUBLISH_BURST = 8
const PUBLISH_GAP_MS = 50

/** What a resume repeats. It can hold private text, so it stays out of the session that clients see. */
type Recipe = Pick<RunSpec, 'program' | 'args' | 'prompt' | 'job'>

interface Extras {
  resume?: string
  /** A command from `muster.json`, as opposed to an agent. */
  job?: Pick<Session, 'role' | 'name'> & { detail: string }
}

/** The life of every session: create, resume, stop and remove. */
export class Sessions {
  readonly restorer: Restorer
  readonly prompts: PromptQueue
  private isShuttingDown = false
  private readonly runs = new Map<string, TerminalRun>()
  private readonly revived = new Map<string, Terminal>()
  private readonly launching = new Map<string, { taskId?: string; done: Promise<unknown> }>()
  private readonly recipes: Shelf<Recipe>
  private readonly screens: SavedScreens

  constructor(
    private readonly store: Store,
    private readonly services: RunServices,
    private readonly placeOf: (taskId: string) => Place,
    private readonly log: (line: string) => void,
  ) {
    this.recipes = store.shelf('recipes')
    this.screens = new SavedScreens(store.shelf('screens'), log)
    this.prompts = new PromptQueue(store, log)
    this.restorer = new Restorer(store)
    for (const session of store.sessions.all()) {
      if (session.state !== 'exited') store.sessions.put(orphaned(session, Date.now()))
    }
  }

  async create(params: Params<'sessions.create'>, { resume, job }: Extras = {}): Promise<Session> {
    const { taskId, mode = 'terminal', prompt, model, command, args = [] } = params
    const { catalogue } = this.services
    const profile = params.profile === undefined ? undefined : catalogue.profile(params.profile)
    const providerId = params.provider ?? profile?.provider
    if (!providerId || (profile && profile.provider !== providerId)) {
      throw new MusterError(
        'invalid',
        'A session needs a "provider", or a "profile" and no other provider than its own.',
      )
    }
    const provider = catalogue.get(providerId)
    if (mode !== 'terminal')
      throw new MusterError('unsupported', `${provider.name} runs in terminal mode only.`)
    if (Buffer.byteLength(prompt ?? '') > LIMITS.promptBytes) {
      throw new MusterError(
        'too_large',
        `A first prompt may be ${formatBytes(LIMITS.promptBytes)} at most. Put it in a file and name the file.`,
      )
    }
    if ((taskId === undefined) === (params.cwd === undefined)) {
      throw new MusterError('invalid', 'A session needs either "taskId" or "cwd".')
    }

    const place = taskId === undefined ? undefined : this.placeOf(taskId)
    const now = Date.now()
    const session: Session = {
      id: randomUUID(),
      provider: provider.id,
      mode,
      taskId,
      model,
      profile: profile?.name,
      role: job?.role,
      name:
        job?.name ??
        profile?.name ??
        (provider.kind === 'custom' && command?.[0] ? basename(command[0]) : provider.name),
      projectId: place?.projectId,
      cwd: place?.cwd ?? params.cwd ?? '',
      state: 'starting',
      evidence: 'process',
      unread: false,
      since: now,
      createdAt: now,
    }
    const recipe = {
      program: command?.[0],
      args: [...(command?.slice(1) ?? []), ...args],
      prompt: prompt || undefined,
      job: job?.detail,
    }
    const size = { cols: params.cols ?? DEFAULT_SIZE.cols, rows: params.rows ?? DEFAULT_SIZE.rows }
    return this.launch(session, recipe, place, { size, resume })
  }

  /** Starts an exited session again on its own conversation. For a shell whose agent died, starts that agent. */
  async resume(id: string): Promise<Session> {
    const session = this.store.sessions.get(id)
    const { guest, conversationId } = this.runs.get(id) ?? {}
    if (session.state !== 'exited' && guest?.exited) {
      const place = session.taskId ? { taskId: session.taskId } : { cwd: session.cwd }
      const command = guest.provider.kind === 'agent' ? undefined : guest.argv
      const successor = await this.create(
        { provider: guest.provider.id, command, ...place },
        { resume: conversationId },
      )
      this.runs.get(id)?.forgetGuest()
      return successor
    }
    if (session.state !== 'exited' || this.launching.has(id)) {
      throw new MusterError('conflict', 'That session is still running, so there is nothing to resume.')
    }

    if (session.role)
      throw new MusterError(
        'unsupported',
        `${session.name} is started from its task, with what muster.json says now.`,
      )

    return this.relaunch({ ...session, unread: false, outcome: undefined })
  }

  /** Brings back a session as it `was` when its engine ended, unless that could do something unasked. */
  async restore(was: Session): Promise<Session[]> {
    const { id, guest, conversationId } = was
    const session = this.store.sessions.find(id)
    if (this.isShuttingDown) return []
    this.restorer.forget(id)
    if (session?.state !== 'exited' || session.role || this.launching.has(id)) return []
    const { kind } = this.services.catalogue.get(session.provider)
    const isMidTurn = isAtWork(was) && (kind !== 'shell' || guest?.exited === false)
    if (kind === 'custom' || this.recipes.get(id)?.prompt || (isMidTurn && kind === 'agent')) return []

    const restored = await this.relaunch(kind === 'agent' ? session : { ...session, outcome: undefined })
    if (!guest || guest.exited || !conversationId) return [restored]
    if (this.services.catalogue.get(guest.provider).kind !== 'agent') return [restored]
    // An agent that was started by hand comes back as a session of its own.
    const { state, evidence, since, outcome, detail, unread } = session
    const successor: Session = {
      ...was,
      id: randomUUID(),
      provider: guest.provider,
      name: guest.name,
      guest: undefined,
      queue: undefined,
      state,
      evidence,
      since,
      outcome,
      detail,
      unread,
    }
    this.store.sessions.put(successor)
    return isMidTurn ? [restored] : [restored, await this.relaunch(successor)]
  }

  /** Stops every session, and remembers which were running. */
  async shutDown(): Promise<void> {
    this.isShuttingDown = true
    this.prompts.close()
    this.restorer.noteRunning()
    const atWork = this.store.sessions.all().filter(isAtWork)
    await this.stopAll()
    for (const { id, evidence } of atWork) {
      if (evidence !== 'foreground' && this.store.sessions.find(id))
        this.store.sessions.update(id, {
          outcome: 'interrupted',
          detail: 'Cut off when Muster quit',
          unread: true,
        })
    }
  }

  prompt(id: string, text: string): Promise<Result<'sessions.prompt'>> {
    const { state, provider, guest, role, name } = this.store.sessions.get(id)
    if (state === 'exited' || state === 'stopping' || guest?.exited)
      throw new MusterError('conflict', `${guest?.name ?? name} is not running. Resume it first.`)
    if (role || (this.services.catalogue.get(provider).kind === 'shell' && !guest))
      throw new MusterError(
        'unsupported',
        'No agent runs in that session, and a shell would run a prompt as a command.',
      )
    return this.prompts.add(id, text)
  }

  /** The user's own keys. */
  type(id: string, data: Uint8Array): void {
    const input = this.runs.get(id)?.input
    if (input) input.type(data)
    else this.terminal(id).write(data)
  }

  async interrupt(id: string): Promise<Session> {
    this.store.sessions.get(id)
    await this.runs.get(id)?.interrupt()
    return this.store.sessions.get(id)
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

  /** Stops every session, or those of one task, including any that is about to start. */
  async stopAll(taskId?: string): Promise<StopEvidence[]> {
    const belongs = (session: { taskId?: string }): boolean =>
      taskId === undefined || session.taskId === taskId
    if (taskId) await Promise.all([...this.launching.values()].filter(belongs).map(({ done }) => done))
    if (taskId) for (const { id } of this.store.sessions.all().filter(belongs)) this.restorer.forget(id)
    const running = this.store.sessions
      .all()
      .filter((session) => belongs(session) && this.runs.has(session.id))
    return Promise.all(running.map(async ({ id }) => (await this.stop(id)).stop))
  }

  async removeAll(taskId: string): Promise<void> {
    await Promise.all(
      this.store.sessions
        .all()
        .filter((session) => session.taskId === taskId)
        .map(({ id }) => this.remove(id)),
    )
  }

  async remove(id: string): Promise<void> {
    const { stop } = await this.stop(id)
    if (stop === 'unverified') {
      throw new MusterError(
        'failed',
        'Some of the processes of this session could not be ended, so it was kept.',
      )
    }
    this.discardTerminal(id)
    const session = this.store.sessions.find(id)
    if (!session) return
    this.store.sessions.remove(id, () => {
      this.prompts.discard(session)
      this.recipes.delete(id)
      this.screens.delete(id)
      this.restorer.forget(id)
    })
  }

  treeOf(id: string): TreeRecord | undefined {
    return this.runs.get(id)?.tree?.record
  }

  terminal(id: string): Terminal {
    const { exit } = this.store.sessions.get(id)
    const known = this.runs.get(id)?.terminal ?? this.revived.get(id)
    if (known) return known
    const terminal = this.screens.revive(id, this.services.mirrors, this.services.scrollback(), exit)
    this.revived.set(id, terminal)
    return terminal
  }

  private async relaunch(session: Session): Promise<Session> {
    const { id, taskId, outcome } = session
    const recipe = this.recipes.get(id) ?? { args: [] }
    const place = taskId ? this.placeOf(taskId) : undefined
    const isShell = this.services.catalogue.get(session.provider).kind === 'shell'
    const terminal = this.terminal(id)
    this.restorer.forget(id)
    return this.launch({ ...session, cwd: place?.cwd ?? session.cwd }, recipe, place, {
      size: terminal.size,
      outcome,
      // An agent draws its own conversation again.
      ...(isShell ? { earlier: () => terminal.snapshot(Infinity) } : { resume: session.conversationId }),
    })
  }

  private launch(
    session: Session,
    recipe: Recipe,
    place: Place | undefined,
    spec: Pick<RunSpec, 'size' | 'resume' | 'earlier' | 'outcome'>,
  ): Promise<Session> {
    const { id, cwd, model, taskId } = session
    if (!isAbsolute(cwd)) throw new MusterError('invalid', `"cwd" must be an absolute path, not ${cwd}.`)
    if (!isFolder(cwd)) throw new MusterError('not_found', `The folder ${cwd} does not exist.`)
    const { catalogue } = this.services
    const provider = catalogue.get(session.provider)
    // Read at each launch, so that its environment, which may hold keys, is kept only in the settings.
    const profile =
      session.profile === undefined ? undefined : applyProfile(catalogue.profile(session.profile), provider)
    const run = new TerminalRun(this.services, {
      ...recipe,
      ...spec,
      sessionId: id,
      provider,
      cwd,
      model,
      project: place?.project,
      args: [...(profile?.args ?? []), ...recipe.args],
      env: { ...place?.env, ...profile?.env },
      gate: provider.kind === 'shell' || session.role ? undefined : place?.gate,
    })

    const launched = run.start().then(() => {
      this.discardTerminal(id)
      this.runs.set(id, run)
      this.follow(id, run)
      const { queue } = this.store.sessions.find(id) ?? {}
      const started = withRun({ ...session, queue }, run, Date.now())
      const stored = this.store.sessions.put(started, () => this.recipes.set(id, recipe))
      this.prompts.attach(id, run.input)
      return stored
    })
    const done = launched.catch(() => undefined).then(() => this.launching.delete(id))
    this.launching.set(id, { taskId, done })
    return launched
  }

  private follow(id: string, run: TerminalRun): void {
    let burst = 0
    let gap: NodeJS.Timeout | undefined
    run.changed.on(() => {
      gap ??= setTimeout(() => {
        if (burst > PUBLISH_BURST) this.publish(id, run)
        gap = undefined
        burst = 0
      }, PUBLISH_GAP_MS)
      if (++burst <= PUBLISH_BURST) this.publish(id, run)
    })
    this.screens.keep(id, run.terminal)
  }

  private publish(id: string, run: TerminalRun): void {
    const before = this.store.sessions.find(id)
    if (!before || this.runs.get(id) !== run) return
    try {
      const session = this.store.sessions.put(withRun(before, run, Date.now()))
      const hasBegun =
        session.state !== before.state && (session.state === 'busy' || session.state === 'unknown')
      const recipe = (hasBegun || session.outcome === 'done') && this.recipes.get(id)
      // Until the agent has taken the first prompt, a resume sends it again.
      if (recipe && recipe.prompt) this.recipes.set(id, { ...recipe, prompt: undefined })
    } catch (error) {
      this.log(`Could not save the state of a session: ${messageOf(error)}`)
    }
  }

  private discardTerminal(id: string): void {
    ;(this.runs.get(id)?.terminal ?? this.revived.get(id))?.dispose()
    this.runs.delete(id)
    this.revived.delete(id)
    this.screens.release(id)
  }
}
