import { randomUUID } from 'node:crypto'
import { basename, join } from 'node:path'
import { unmetOf } from '@shared/agents'
import type { Params, Result } from '@shared/contract'
import { Emitter } from '@shared/emitter'
import { MusterError } from '@shared/errors'
import type { Session, Task } from '@shared/model'
import type { Catalogue } from '../providers/catalogue'
import { fromWire, saveImages } from '../sessions/prompt-images'
import { checkText } from '../sessions/prompt-queue'
import type { TaskContext } from '../tasks/context'
import type { GitHub } from '../tasks/github/github'
import type { TaskCreation } from '../tasks/lifecycle/creation'
import { needsWorktree } from '../tasks/sandbox/sandboxes'
import { namesOf } from './backlog/dependencies'
import { refuseIfBaseLacks } from './backlog/ground'
import type { Scheduler } from './scheduler'
import type { TaskSetup } from './setup'
import { startSteps } from './steps/start'
import type { Start, StartEvent } from './steps/start'
import type { Runner } from './workflow'

type Request = Params<'tasks.start'>
type AgentParams = Params<'sessions.create'>
export interface Agent {
  name: string
  params: AgentParams
}

interface Parts {
  scheduler: Scheduler
  creation: TaskCreation
  setup: TaskSetup
  catalogue: Catalogue
  github: GitHub
}

interface Ties {
  task?: Pick<Task, 'raceId' | 'parentId' | 'finish' | 'fixRounds' | 'budget'>
  session?: Pick<Session, 'parentId' | 'depth'>
  /** For one of several starts that were asked for together. */
  stopMark?: number
}

/** An adopted worktree has been in use, and a project's folder is the user's own. */
const setupOf = ({ origin }: Task, isSkipped = false): Start['setup'] =>
  origin !== 'new' && origin !== 'branch' ? 'none' : isSkipped ? 'skip' : 'run'

/** The one way to start a task with an agent. The whole intent is stored with the task, and goes on by itself. */
export class Starts {
  private readonly runner: Runner<Start, true, StartEvent>
  /** Changes at each Stop Everything, which a start that is not stored yet must not slip past. */
  stopMark = 0
  readonly stopped = new Emitter()
  /** The agent to start in the place of the one that was chosen. */
  standIn = async (_: Task, params: AgentParams): Promise<AgentParams> => params

  constructor(
    private readonly context: TaskContext,
    private readonly parts: Parts,
  ) {
    this.runner = parts.scheduler.define(startSteps, {
      facts: () => undefined,
      perform: async (state, { taskId = '' }, signal) => {
        await this.perform(state, taskId, signal)
        return { type: 'done' }
      },
    })
  }

  /** Refuses an agent that could not be started, before anything is made. */
  async checkAgent({ projectId, ...request }: Request): Promise<Agent> {
    const { store, sessions } = this.context
    const { profile, mode, model, reasoning, permissions, args, command, cols, rows } = request
    const cwd = store.projects.get(projectId).path
    const id = request.provider ?? (profile ? undefined : command ? 'custom' : await this.firstInstalled())
    const params = { provider: id, profile, mode, model, reasoning, permissions, args, command, cols, rows }
    const provider = await sessions.locate({ ...params, prompt: request.prompt, cwd })
    if (sessions.isSandboxed(params) && (request.inPlace || !store.projects.get(projectId).isGit))
      throw needsWorktree()
    const takesNone = provider.kind === 'shell' || (provider.takesNoPrompt && mode !== 'chat')
    if (request.images?.length) {
      if (takesNone) throw new MusterError('unsupported', `${provider.name} cannot be started with images.`)
      if (!request.prompt?.trim())
        throw new MusterError('invalid', 'Say in the prompt what to do with the images.')
      checkText(request.prompt, fromWire(request.images))
    }
    const name =
      profile ?? (provider.kind === 'custom' && command?.[0] ? basename(command[0]) : provider.name)
    return { name, params: { ...params, prompt: takesNone ? undefined : request.prompt } }
  }

  /** The same for each of several prompts, with nobody there to type one. */
  async agentsFor(request: Request, prompts: (string | undefined)[]): Promise<Agent[]> {
    const [first] = prompts
    const { name, params } = await this.checkAgent({ ...request, prompt: first })
    if (first && !params.prompt)
      throw new MusterError(
        'unsupported',
        `${name} cannot be started with a prompt, so it cannot wait in the backlog.`,
      )
    return prompts.map((prompt) => {
      this.context.sessions.check({ ...params, prompt, cwd: '' })
      return { name, params: { ...params, prompt } }
    })
  }

  /** `settled` resolves once its agent has a session, or it has come to a halt. */
  async start(request: Request, ties: Ties = {}): Promise<{ task: Task; settled: Promise<unknown> }> {
    const { creation, github, scheduler } = this.parts
    const { stopMark = this.stopMark } = ties
    const { projectId, title, prompt, base, inPlace, branch, worktree } = request
    const agent = { id: randomUUID(), params: (await this.checkAgent(request)).params, ...ties.session }
    const pull = request.pull === undefined ? undefined : await github.fetchPull(projectId, request.pull)
    const where = pull?.request ?? { projectId, title, prompt, base, inPlace, branch, worktree }
    let started = { id: '', settled: Promise.resolve<unknown>(undefined) }
    const { id } = await creation.reserve(where, (task, write) => {
      const [setup, images] = [setupOf(task, request.skipSetup), this.keepImages(task.id, request.images)]
      started = this.runner.add(
        { taskId: task.id },
        { phase: 'checkout', setup, agent: { ...agent, images } },
        (store) => write(ties.task, store),
      )
      if (this.stopMark !== stopMark) void scheduler.pause(started.id)
    })
    pull?.attachTo(id)
    return { task: this.context.store.tasks.get(id), settled: started.settled }
  }

  /** Stores a task that waits in the backlog, with all that its start needs. */
  enlist(
    task: Task,
    intent: Pick<Request, 'images' | 'skipSetup'> & Pick<Start, 'where'> & { agent: Agent },
  ): void {
    const {
      where,
      agent: { name, params },
    } = intent
    const agent = { id: randomUUID(), params, images: this.keepImages(task.id, intent.images) }
    this.runner.add(
      { taskId: task.id },
      { phase: 'waiting', where, setup: setupOf(task, intent.skipSetup), agent },
      (store) => this.context.store.tasks.put({ ...task, agentName: name }, store),
    )
  }

  intentOf(taskId: string): Result<'backlog.get'> {
    const { prompt, ...agent } = this.waitingStart(taskId).agent?.params ?? {}
    return { prompt, agent }
  }

  agentOf(taskId: string): AgentParams | undefined {
    return this.runner.stateOf({ taskId })?.agent?.params
  }

  /** One whose launch has failed or was paused goes back to waiting. */
  revise(taskId: string, changes: Partial<Task>, chosen?: Agent): void {
    const { where, setup, agent: before } = this.waitingStart(taskId)
    const agent = before && { ...before, params: chosen?.params ?? before.params }
    this.runner.replace({ taskId }, { phase: 'waiting', where, setup, agent }, (store) =>
      this.context.store.tasks.update(
        taskId,
        { ...changes, ...(chosen && { agentName: chosen.name }) },
        store,
      ),
    )
  }

  launch(taskId: string): void {
    this.runner.send({ taskId }, { type: 'launch' })
    // At once, so that it has taken its slot.
    this.context.store.tasks.observe(taskId, {})
  }

  /** For a task that has been reserved with its work, and needs no agent. `write` is as for `Runner.add`. */
  prepare(taskId: string, write: (store: () => void) => void): void {
    this.runner.add({ taskId }, { phase: 'checkout', setup: 'run' }, write)
  }

  /** For a task whose start was given up before its files were there. Whether its code may be run is no longer known. */
  checkOutAgain(taskId: string): void {
    this.runner.add({ taskId }, { phase: 'checkout', setup: 'skip' })
  }

  noteStop(): void {
    this.stopMark++
    this.stopped.emit()
  }

  private waitingStart(taskId: string): Start {
    const { when, title } = this.context.store.tasks.get(taskId)
    const start = this.runner.stateOf({ taskId })
    if (!when || !start) throw new MusterError('conflict', `"${title}" has already started.`)
    return start
  }

  private keepImages(taskId: string, images: Request['images']): string[] | undefined {
    return saveImages(join(this.context.tasksFolder, taskId, 'images'), fromWire(images))
  }

  private async firstInstalled(): Promise<string> {
    const { providers } = await this.parts.catalogue.list({ quick: true })
    const found = providers.find(({ kind, installed }) => kind === 'agent' && installed)
    if (!found)
      throw new MusterError('not_found', 'No agent is installed. "muster doctor" says how to install one.')
    return found.id
  }

  private async perform(
    { phase, where = {}, setup, agent }: Start,
    taskId: string,
    signal: AbortSignal,
  ): Promise<void> {
    const { store, sessions } = this.context
    if (phase === 'place' && store.tasks.get(taskId).when) {
      // Retry or Continue can come long after its launch.
      const unmet = unmetOf(store.tasks.get(taskId))
      if (unmet.length > 0) throw new MusterError('conflict', `It waits for ${namesOf(unmet)} to land.`)
      await refuseIfBaseLacks(this.context, store.tasks.get(taskId))
      await this.parts.creation.place(taskId, where, signal)
    }
    // Before the first hook runs.
    if (phase === 'checkout' && agent && sessions.isSandboxed(agent.params))
      this.context.sandboxes.enclose(taskId)
    if (phase === 'checkout') await this.parts.creation.fill(taskId, signal)
    if (phase === 'setup' && setup !== 'none' && !store.tasks.get(taskId).setup)
      await (setup === 'skip' ? this.parts.setup.skip(taskId) : this.parts.setup.start(taskId, signal))
    if (phase === 'agent' && agent && !store.sessions.find(agent.id)) {
      const { params, ...extras } = agent
      const chosen = await this.standIn(store.tasks.get(taskId), params)
      signal.throwIfAborted()
      await sessions.create({ ...chosen, taskId }, extras)
    }
  }
}
