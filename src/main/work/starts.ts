import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import type { Params } from '@shared/contract'
import { MusterError } from '@shared/errors'
import type { Session, Task } from '@shared/model'
import type { Catalogue } from '../providers/catalogue'
import { fromWire, saveImages } from '../sessions/prompt-images'
import { checkText } from '../sessions/prompt-queue'
import type { TaskContext } from '../tasks/context'
import type { GitHub } from '../tasks/github/github'
import type { TaskCreation } from '../tasks/lifecycle/creation'
import type { Scheduler } from './scheduler'
import type { TaskSetup } from './setup'
import { startSteps } from './steps/start'
import type { Start } from './steps/start'
import type { Runner } from './workflow'

type Request = Params<'tasks.start'>
type AgentParams = Params<'sessions.create'>

interface Parts {
  scheduler: Scheduler
  creation: TaskCreation
  setup: TaskSetup
  catalogue: Catalogue
  github: GitHub
}

interface Ties {
  task?: Pick<Task, 'raceId' | 'parentId'>
  session?: Pick<Session, 'parentId' | 'depth'>
  /** For one of several starts that were asked for together. */
  stopMark?: number
}

/** The one way to start a task with an agent. The whole intent is stored with the task, and goes on by itself. */
export class Starts {
  private readonly runner: Runner<Start, true>
  /** Changes at each Stop Everything, which a start that is not stored yet must not slip past. */
  stopMark = 0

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
  async checkAgent({ projectId, ...request }: Request): Promise<AgentParams> {
    const { store, sessions } = this.context
    const { profile, mode, model, reasoning, permissions, args, command, cols, rows } = request
    const cwd = store.projects.get(projectId).path
    const id = request.provider ?? (profile ? undefined : command ? 'custom' : await this.firstInstalled())
    const params = { provider: id, profile, mode, model, reasoning, permissions, args, command, cols, rows }
    const provider = await sessions.locate({ ...params, prompt: request.prompt, cwd })
    const takesNone = provider.kind === 'shell' || (provider.takesNoPrompt && mode !== 'chat')
    if (request.images?.length) {
      if (takesNone) throw new MusterError('unsupported', `${provider.name} cannot be started with images.`)
      if (!request.prompt?.trim())
        throw new MusterError('invalid', 'Say in the prompt what to do with the images.')
      checkText(request.prompt, fromWire(request.images))
    }
    return { ...params, prompt: takesNone ? undefined : request.prompt }
  }

  /** `settled` resolves once its agent has a session, or it has come to a halt. */
  async start(request: Request, ties: Ties = {}): Promise<{ task: Task; settled: Promise<unknown> }> {
    const { creation, github, scheduler } = this.parts
    const { stopMark = this.stopMark } = ties
    const { projectId, title, prompt, base, inPlace, branch, worktree } = request
    const agent = { id: randomUUID(), params: await this.checkAgent(request), ...ties.session }
    const pull = request.pull === undefined ? undefined : await github.fetchPull(projectId, request.pull)
    const where = pull?.request ?? { projectId, title, prompt, base, inPlace, branch, worktree }
    let started = { id: '', settled: Promise.resolve<unknown>(undefined) }
    const { id } = await creation.reserve(where, (task, write) => {
      // An adopted worktree has been in use, and a project's folder is the user's own.
      const isFresh = task.origin === 'new' || task.origin === 'branch'
      const setup = !isFresh ? 'none' : request.skipSetup ? 'skip' : 'run'
      const images = saveImages(join(this.context.tasksFolder, task.id, 'images'), fromWire(request.images))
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

  /** For a task whose start was given up before its files were there. Whether its code may be run is no longer known. */
  checkOutAgain(taskId: string): void {
    this.runner.add({ taskId }, { phase: 'checkout', setup: 'skip' })
  }

  noteStop(): void {
    this.stopMark++
  }

  private async firstInstalled(): Promise<string> {
    const { providers } = await this.parts.catalogue.list({ quick: true })
    const found = providers.find(({ kind, installed }) => kind === 'agent' && installed)
    if (!found)
      throw new MusterError('not_found', 'No agent is installed. "muster doctor" says how to install one.')
    return found.id
  }

  private async perform({ phase, setup, agent }: Start, taskId: string, signal: AbortSignal): Promise<void> {
    const { store, sessions } = this.context
    if (phase === 'checkout') await this.parts.creation.fill(taskId, signal)
    if (phase === 'setup' && setup !== 'none' && !store.tasks.get(taskId).setup)
      await (setup === 'skip' ? this.parts.setup.skip(taskId) : this.parts.setup.start(taskId, signal))
    if (phase === 'agent' && agent && !store.sessions.find(agent.id)) {
      const { params, ...extras } = agent
      await sessions.create({ ...params, taskId }, extras)
    }
  }
}
