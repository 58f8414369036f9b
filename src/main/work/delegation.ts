import type { Params, Result } from '@shared/contract'
import { MusterError } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import type { Session, Task } from '@shared/model'
import type { Catalogue } from '../providers/catalogue'
import type { Provider } from '../providers/provider'
import { asPlainPrompt } from '../sessions/prompt-text'
import type { TaskContext } from '../tasks/context'
import { titleFromPrompt } from '../tasks/lifecycle/naming'
import { KeyedQueue } from '../tasks/keyed-queue'
import type { Planning } from './backlog/planning'
import type { Starts } from './starts'

/** Of all agents together. It also bounds those that hide where they come from. */
const MOST_DELEGATED = 50

/** Who is asking. An agent outside Muster has only a folder. */
export interface Caller {
  sessionId?: string
  cwd?: string
}

/** A child never gets a wider permission mode than its parent was given, and never bypasses. */
function childPermissions(
  parent: { provider?: Provider; permissions?: string },
  child: Provider,
): string | undefined {
  const has = (mode: string | undefined): mode is string => Object.hasOwn(child.permissions ?? {}, mode ?? '')
  const inherited = parent.permissions === 'bypass' ? 'edit' : parent.permissions
  if (has(inherited)) return inherited
  if (has('ask') && inherited !== 'plan' && inherited !== 'sandboxed') return 'ask'
  const isUnrestricted = parent.permissions === 'bypass' || (parent.provider === child && !parent.permissions)
  if (isUnrestricted) return undefined
  throw new MusterError(
    'untrusted',
    `${child.name} cannot be held to your permissions, so it could do more than you may. Choose another agent.`,
  )
}

/** Tasks that agents start for each other. */
export class Delegation {
  private readonly queue = new KeyedQueue()

  constructor(
    private readonly context: TaskContext,
    private readonly parts: { starts: Starts; planning: Planning; catalogue: Catalogue },
  ) {}

  /** For a caller without a token: the session that it names, or else the deepest agent that works in its folder. */
  identify({ sessionId, cwd }: Caller): Caller {
    const { sessions } = this.context.store
    const here = sessions
      .all()
      .filter((session) => session.cwd === cwd && session.state !== 'exited' && !session.role)
    const found = sessionId
      ? sessions.get(sessionId)
      : here.sort((a, b) => (b.depth ?? 0) - (a.depth ?? 0))[0]
    if (found && this.context.sessions.isSandboxed(found))
      throw new MusterError('untrusted', 'A sandboxed agent is known only by the token that Muster gave it.')
    return { sessionId: found?.id, cwd }
  }

  /** The sessions that a caller started, and theirs. */
  descendants({ sessionId }: Caller): Session[] {
    const delegated = this.context.store.sessions.all().filter(({ depth }) => depth)
    const found = delegated.filter(({ parentId }) => parentId === sessionId)
    for (const { id } of found) found.push(...delegated.filter(({ parentId }) => parentId === id))
    return found
  }

  /** One at a time, so that calls made together cannot pass the limits together. */
  delegate(caller: Caller, request: Params<'agents.delegate'>): Promise<Result<'agents.delegate'>> {
    const { stopMark } = this.parts.starts
    return this.queue.run('delegate', () => this.start(caller, request, stopMark))
  }

  /** Nothing of it starts until the user releases it, and only the user can have it land. */
  propose(caller: Caller, { tasks, provider }: Params<'agents.propose'>): Promise<Task[]> {
    return this.queue.run('propose', () => {
      const { parentTask, ...agent } = this.agentFor(caller, provider)
      const held = this.context.store.tasks
        .all()
        .filter(({ when, isProposed }) => when === 'held' && isProposed)
      if (held.length + tasks.length > LIMITS.proposedTasks)
        throw new MusterError(
          'busy',
          `${held.length} proposed tasks already wait for the user, and there may be ${LIMITS.proposedTasks}.`,
        )
      const items = tasks.map((item) => ({
        ...item,
        title: item.title || titleFromPrompt(item.prompt),
        prompt: asPlainPrompt(item.prompt),
      }))
      return this.parts.planning.add({ ...agent, when: 'held' }, items, {
        parentId: parentTask?.id,
        isProposed: true,
      })
    })
  }

  private async start(
    caller: Caller,
    { prompt, title, model, ...request }: Params<'agents.delegate'>,
    stopMark: number,
  ): Promise<Result<'agents.delegate'>> {
    const { store } = this.context
    const { starts } = this.parts
    const parent = caller.sessionId === undefined ? undefined : store.sessions.get(caller.sessionId)
    const depth = (parent?.depth ?? 0) + 1
    this.checkLimits(parent, depth)

    const { parentTask, ...agent } = this.agentFor(caller, request.provider)
    const started = await starts.start(
      {
        ...agent,
        title: title || titleFromPrompt(prompt),
        prompt: asPlainPrompt(prompt),
        base: (parentTask?.worktree && parentTask.branch) || undefined,
        model,
      },
      { task: { parentId: parentTask?.id }, session: { parentId: parent?.id, depth }, stopMark },
    )
    await started.settled
    const task = store.tasks.observe(started.task.id, {})
    const session = store.sessions.find(task.sessionId ?? '')
    if (!session) throw new MusterError('failed', `The task was made, but has no agent. ${task.reason}`)
    return { task, session }
  }

  /** The agent that a caller may have, and where. */
  private agentFor(
    caller: Caller,
    wanted: string | undefined,
  ): Params<'tasks.start'> & { parentTask?: Task } {
    const { store } = this.context
    const { catalogue } = this.parts
    const parent = caller.sessionId === undefined ? undefined : store.sessions.get(caller.sessionId)
    const parentProvider = parent && catalogue.get(parent.guest?.provider ?? parent.provider)
    const provider = wanted ? catalogue.get(wanted) : parentProvider
    if (provider?.kind !== 'agent' || !provider.chat) {
      const choices = catalogue.all().filter(({ kind, chat }) => kind === 'agent' && chat)
      throw new MusterError('invalid', `Name an agent: one of ${choices.map(({ id }) => id).join(', ')}.`)
    }
    const own =
      parent?.permissions ?? (parent?.profile ? catalogue.profile(parent.profile).permissions : undefined)
    const given = parent && this.context.sessions.isSandboxed(parent) ? 'sandboxed' : own
    const permissions = childPermissions({ provider: parentProvider, permissions: given }, provider)
    const cwd = parent?.cwd ?? caller.cwd
    const ownProject = parent?.projectId ?? store.projects.all().find(({ path }) => path === cwd)?.id
    if (!ownProject)
      throw new MusterError(
        'not_found',
        `${cwd} is not one of Muster's projects. The user has to add it first.`,
      )

    const parentTask = store.tasks.find(parent?.taskId ?? '')
    // The same profile keeps the same account and environment, but its flags might widen what the child may do.
    const profile = provider === parentProvider && given !== 'bypass' ? parent?.profile : undefined
    return { parentTask, projectId: ownProject, provider: provider.id, mode: 'chat', permissions, profile }
  }

  private checkLimits(parent: Session | undefined, depth: number): void {
    const { delegationDepth, delegationChildren } = this.context.settings()
    if (depth > delegationDepth)
      throw new MusterError(
        'conflict',
        `Tasks may be delegated ${delegationDepth} deep at most. Do this one yourself.`,
      )
    const running = this.context.store.sessions
      .all()
      .filter((session) => session.depth && session.state !== 'exited')
    if (running.filter(({ parentId }) => parentId === parent?.id).length >= delegationChildren)
      throw new MusterError(
        'busy',
        `An agent may have ${delegationChildren} tasks running at most. Stop one that has finished.`,
      )
    if (running.length >= MOST_DELEGATED)
      throw new MusterError('busy', `${MOST_DELEGATED} delegated tasks are already running.`)
  }
}
