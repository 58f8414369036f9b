import { z } from 'zod'
import type { FileDiff } from '@shared/chat'
import { messageOf } from '@shared/errors'
import { maybe, maybeText, stepStatus } from '../actions'
import { commandIn } from '../chat'
import type { Branching, Change, Channel, ChatDriver, ChatEvent, ChatRequest, Message } from '../chat'
import { answerCall } from './approval'
import { GREETING } from './app-server'
import { codexClient } from './client'
import type { CodexCall } from './client'
import { BUILT_IN, commandsWith, skillListSchema } from './commands'
import type { Skill } from './commands'
import { errorSchema } from './error-text'
import { POLICIES, commonFlags } from './flags'
import { diffsOf, itemEvents, itemSchema } from './items'
import { Planning } from './planning'
import type { ThreadSettings } from './planning'
import { listedModels, modelListSchema } from './probe'
import { withoutServers } from './read-only'
import { anchorOf, codexBranching, replayThread } from './replay'
import { PROFILE, sandboxFlags } from './sandbox'
import { usageIn } from './usage'
import { warningIn } from './warnings'

const paramsSchema = z.object({
  threadId: maybeText,
  thread: maybe(z.object({ id: z.string(), ephemeral: maybe(z.boolean()) })),
  status: maybe(z.object({ type: z.string() })),
  turn: maybe(z.object({ id: z.string(), status: z.string(), error: maybe(errorSchema) })),
  item: maybe(itemSchema),
  itemId: maybeText,
  delta: maybeText,
  requestId: maybe(z.union([z.string(), z.number()])),
  plan: maybe(z.array(z.object({ step: z.string(), status: z.string() }))),
  turnId: maybeText,
  error: maybe(errorSchema),
  willRetry: maybe(z.boolean()),
})
const threadSchema = z.object({
  thread: z.object({ id: z.string() }),
  model: maybeText,
  reasoningEffort: maybeText,
  sandbox: maybe(z.looseObject({ type: z.string() })),
  activePermissionProfile: maybe(z.object({ id: z.string() })),
  collaborationMode: maybe(z.object({ mode: z.string() })),
})
type Opened = z.infer<typeof threadSchema>

const terminalsSchema = z.object({ data: z.array(z.object({ itemId: z.string(), processId: z.string() })) })

const settingsOf = ({ cwd, model, permissions, beforePlan, sandbox }: ChatRequest): object => ({
  cwd,
  model,
  // A resumed thread would otherwise keep what it had.
  ...(sandbox
    ? { permissions: PROFILE, approvalPolicy: 'never' }
    : POLICIES[(permissions === 'plan' ? beforePlan : permissions) ?? '']),
})

/** Codex itself spells a skill `$name`. */
function inputOf({ text, images }: Message, skills: Skill[]): object[] {
  const typed = commandIn(text)?.name
  const skill = skills.find(({ name }) => name === typed)
  return [
    ...images.map(({ mimeType, data }) => ({ type: 'image', url: `data:${mimeType};base64,${data}` })),
    { type: 'text', text: skill ? `$${text.slice(1)}` : text },
    ...(skill ? [{ type: 'skill', name: skill.name, path: skill.path }] : []),
  ]
}

class CodexChat implements ChatDriver {
  threadId = ''
  planning: Planning
  readonly branching: Branching
  private isStored = false
  private skills: Skill[] = []
  private readonly settings: ThreadSettings = {}
  /** The message for which a turn is about to begin. */
  private messageId: string | undefined
  private messagesInTurn = 0
  private turnId: Promise<string | undefined> = Promise.resolve(undefined)
  readonly call: CodexCall
  private readonly overrides: { model?: string; effort?: string } = {}
  private readonly asking = new Map<string | number, AbortController>()
  private readonly diffs = new Map<string, FileDiff[]>()
  /** Threads that Codex keeps for itself, such as the one that makes a title. */
  private readonly hidden = new Set<string>()
  private readonly subagents = new Set<string>()
  /** The items of the commands that this turn has started. */
  private readonly commands = new Set<string>()
  /** Those of any turn that have not ended. A command can outlast its turn. */
  private readonly running = new Set<string>()

  constructor(
    private readonly channel: Channel,
    private readonly request: ChatRequest,
  ) {
    this.call = codexClient(channel, (method, params, id) => {
      const warning = warningIn(method, params)
      if (id !== undefined) void this.answer(id, method, params)
      else if (warning) request.emit({ type: 'warning', text: warning })
      else if (method === 'skills/changed') void this.listSkills()
      else if (this.isOurUsage(method, params)) request.emit({ type: 'usage', usage: usageIn(params) })
      else this.translate(method, paramsSchema.parse(params ?? {})).forEach(request.emit)
    })
    this.planning = new Planning(request, this.settings, false, false)
    this.branching = codexBranching(
      this.call,
      () => (this.isStored ? this.threadId : undefined),
      settingsOf(request),
    )
  }

  open({ thread, model, reasoningEffort, sandbox, collaborationMode }: Opened, isStored: boolean): void {
    const { permissions } = this.request
    this.threadId = thread.id
    this.isStored = isStored
    Object.assign(this.settings, { model, effort: reasoningEffort, sandbox })
    const isPlanning = permissions ? permissions === 'plan' : collaborationMode?.mode === 'plan'
    this.planning = new Planning(
      this.request,
      this.settings,
      isPlanning,
      isStored && collaborationMode?.mode !== 'default',
    )
  }

  async listSkills(): Promise<void> {
    const listed = await this.call('skills/list', { cwds: [this.request.cwd], forceReload: true }).catch(
      () => undefined,
    )
    this.skills = skillListSchema.safeParse(listed).data ?? []
    this.request.emit({ type: 'commands', commands: commandsWith(this.skills) })
  }

  isCommand(text: string): boolean {
    const typed = commandIn(text)?.name
    return BUILT_IN.some(({ name }) => name === typed)
  }

  async prompt(message: Message): Promise<void> {
    const { name, rest = '' } = commandIn(message.text) ?? {}
    this.messageId = message.id
    if (name === 'clear' || name === 'new') return this.clear()
    if (name === 'compact' && rest)
      throw new Error('Codex takes no instructions for /compact. Send it alone.')
    if (name === 'compact') return this.compact()
    if (name === 'review')
      return this.begin('review/start', {
        target: rest ? { type: 'custom', instructions: rest } : { type: 'uncommittedChanges' },
      })
    if (name !== 'plan') return this.startTurn(message)
    this.planning.set(true)
    if (rest || message.images.length > 0) return this.startTurn({ ...message, text: rest })
    this.request.emit({ type: 'turn-ended', outcome: 'done' })
  }

  async steer(message: Message): Promise<void> {
    await this.call('turn/steer', {
      threadId: this.threadId,
      expectedTurnId: await this.turnId,
      clientUserMessageId: message.id,
      input: inputOf(message, this.skills),
    })
  }

  async interrupt(): Promise<void> {
    await this.call('turn/interrupt', { threadId: this.threadId, turnId: await this.turnId })
  }

  async compact(): Promise<void> {
    await this.call('thread/compact/start', { threadId: this.threadId })
  }

  /** A new sandbox takes a new process, so that it keeps the folders and network rules of the user's config. */
  async apply({ setting, value }: Change): Promise<boolean> {
    if (setting === 'permissions') {
      if (value === 'plan') this.planning.set(true)
      return value === 'plan'
    }
    const field = setting === 'model' ? 'model' : 'effort'
    this.overrides[field] = this.settings[field] = value
    return true
  }

  private isOurUsage(method: string, params: unknown): boolean {
    return method === 'thread/tokenUsage/updated'
      ? paramsSchema.parse(params).threadId === this.threadId
      : method === 'account/rateLimits/updated'
  }

  private startTurn(message: Message): Promise<void> {
    const input = inputOf(message, this.skills)
    return this.begin('turn/start', { input, ...this.overrides, ...this.planning.overrides })
  }

  /** To Muster, a plan and the work that follows its approval are one turn. */
  private async offerPlan(): Promise<void> {
    const { emit } = this.request
    const { reply, isWithdrawn } = await this.planning.decide()
    if (!reply) return emit({ type: 'turn-ended', outcome: isWithdrawn ? 'interrupted' : 'done' })
    emit({ type: 'user', text: reply })
    await this.startTurn({ id: '', text: reply, images: [] }).catch((error: unknown) =>
      emit({ type: 'turn-ended', outcome: 'failed', detail: messageOf(error) }),
    )
  }

  private async begin(method: string, params: object): Promise<void> {
    const started = this.call(method, { threadId: this.threadId, ...params })
    this.turnId = started.then(
      (result) => paramsSchema.safeParse(result).data?.turn?.id,
      () => undefined,
    )
    await started
  }

  private async clear(): Promise<void> {
    const { thread } = threadSchema.parse(await this.call('thread/start', settingsOf(this.request)))
    await this.call('thread/backgroundTerminals/clean', { threadId: this.threadId })
    await this.call('thread/unsubscribe', { threadId: this.threadId })
    this.threadId = thread.id
    this.isStored = false
    this.running.clear()
    this.request.emit({ type: 'jobs', count: 0 })
    this.request.emit({ type: 'cleared' })
    this.request.emit({ type: 'turn-ended', outcome: 'done' })
  }

  /** An interrupt only leaves them in the background. What earlier turns left there, such as a server, stays. */
  private async endCommands(): Promise<void> {
    const { threadId, commands } = this
    const { data } = terminalsSchema.parse(await this.call('thread/backgroundTerminals/list', { threadId }))
    for (const { itemId, processId } of data)
      if (commands.has(itemId))
        await this.call('thread/backgroundTerminals/terminate', { threadId, processId })
  }

  private async endInterrupted(): Promise<void> {
    const { emit } = this.request
    if (this.commands.size > 0)
      await this.endCommands().catch((error: unknown) =>
        emit({
          type: 'notice',
          text: `Its commands may still be running: ${messageOf(error)}`,
          isError: true,
        }),
      )
    for (const id of this.commands) this.running.delete(id)
    emit({ type: 'jobs', count: this.running.size })
    emit({ type: 'turn-ended', outcome: 'interrupted' })
  }

  private followCommand(id: string, isRunning: boolean): void {
    if (isRunning) for (const set of [this.commands, this.running]) set.add(id)
    else this.running.delete(id)
    this.request.emit({ type: 'jobs', count: this.running.size })
  }

  private translate(method: string, params: z.infer<typeof paramsSchema>): ChatEvent[] {
    const { threadId, thread, turn, item, itemId: id = '', delta: text = '', plan = [], turnId = '' } = params
    if (thread?.ephemeral) this.hidden.add(thread.id)
    if (item?.changes && method === 'item/started') this.diffs.set(item.id, diffsOf(item))
    else if (item) this.diffs.delete(item.id)
    if (method === 'serverRequest/resolved') this.asking.get(params.requestId ?? '')?.abort()
    if (threadId !== this.threadId) {
      if (method !== 'thread/status/changed' || !threadId || this.hidden.has(threadId)) return []
      if (params.status?.type === 'active' && this.threadId) this.subagents.add(threadId)
      else this.subagents.delete(threadId)
      return [{ type: 'subagents', count: this.subagents.size }]
    }

    switch (method) {
      case 'turn/started': {
        const { messageId } = this
        Object.assign(this, { isStored: true, messageId: undefined, messagesInTurn: 0 })
        this.turnId = Promise.resolve(turn?.id)
        this.planning.proposal = undefined
        this.commands.clear()
        const joined: ChatEvent[] = messageId ? [{ type: 'joined', messageId, anchor: turn?.id }] : []
        return [{ type: 'conversation', id: threadId }, ...joined, { type: 'turn-started' }]
      }
      case 'turn/completed':
        if (turn?.status === 'completed' && this.planning.proposal) {
          void this.offerPlan()
          return []
        }
        if (turn?.status !== 'interrupted') {
          const outcome = turn?.status === 'failed' ? 'failed' : 'done'
          return [{ type: 'turn-ended', outcome, detail: turn?.error?.message }]
        }
        void this.endInterrupted()
        return []
      case 'item/started':
      case 'item/completed':
        if (item?.type === 'commandExecution') this.followCommand(item.id, method === 'item/started')
        if (item?.type === 'plan') this.planning.proposal = item.text
        if (item?.type === 'userMessage' && method === 'item/started') {
          const anchor = anchorOf(turnId, this.messagesInTurn++)
          return item.clientId ? [{ type: 'joined', messageId: item.clientId, anchor }] : []
        }
        return item ? itemEvents(item, method === 'item/completed') : []
      case 'item/agentMessage/delta':
      case 'item/plan/delta':
        return [{ type: 'text', kind: 'assistant', id, text }]
      case 'item/reasoning/summaryTextDelta':
      case 'item/reasoning/textDelta':
        return [{ type: 'text', kind: 'reasoning', id, text }]
      case 'item/commandExecution/outputDelta':
        return [{ type: 'tool', id, moreOutput: text }]
      case 'turn/plan/updated':
        return [
          {
            type: 'plan',
            steps: plan.map(({ step, status }) => ({ text: step, status: stepStatus(status) })),
          },
        ]
      case 'error':
        return params.willRetry && params.error ? [{ type: 'notice', text: params.error.message }] : []
      default:
        return []
    }
  }

  private async answer(id: string | number, method: string, params: unknown): Promise<void> {
    const cancel = new AbortController()
    this.asking.set(id, cancel)
    const result = await answerCall(
      method,
      params,
      (question) => this.request.ask(question, cancel.signal),
      (itemId) => this.diffs.get(itemId),
    )
    this.asking.delete(id)
    if (!cancel.signal.aborted)
      this.channel.send(
        result ? { id, result } : { id, error: { code: -32601, message: `Muster cannot answer ${method}.` } },
      )
  }
}

export async function startCodexChat(request: ChatRequest): Promise<ChatDriver> {
  const { resume, fork, args, emit, replay, sandbox } = request
  const flags = commonFlags(request)
  const held = sandbox ? await sandboxFlags(request, sandbox, flags) : []
  const channel = await request.open([...flags, ...args, ...held, 'app-server'])
  const chat = new CodexChat(channel, request)
  await chat.call('initialize', GREETING)
  channel.send({ method: 'initialized' })

  const settings = {
    ...settingsOf(request),
    ...(request.onlyReads && (await withoutServers(chat.call, request.cwd))),
  }
  const takeUp = (method: string, threadId: string): Promise<unknown> => {
    const params = { ...settings, threadId, excludeTurns: true }
    return chat.call(method, params).catch((error: unknown) => {
      // A thread that was sandboxed names a profile that only such a launch has.
      if (sandbox || !messageOf(error).includes(PROFILE)) throw error
      return chat.call(method, { ...params, ...POLICIES.ask })
    })
  }
  const resumed =
    resume &&
    (await takeUp('thread/resume', resume).catch((error: unknown) => {
      if (!/no rollout|not found/i.test(messageOf(error))) throw error
      emit({
        type: 'notice',
        text: 'Codex no longer has this conversation, so it starts a new one.',
        isError: true,
      })
    }))
  const opened = threadSchema.parse(
    resumed || (await (fork ? takeUp('thread/fork', fork) : chat.call('thread/start', settings))),
  )
  if (sandbox && opened.activePermissionProfile?.id !== PROFILE)
    throw new Error('Codex did not take the sandbox’s rules.')
  chat.open(opened, Boolean(resumed || fork))
  if (fork) emit({ type: 'conversation', id: chat.threadId })
  if (replay && (resumed || fork)) await replayThread(chat.call, chat.threadId, replay)

  const current = {
    model: opened.model,
    reasoning: opened.reasoningEffort,
    permissions: chat.planning.permissions,
  }
  const listed = modelListSchema.safeParse(
    await chat.call('model/list', { limit: 200 }).catch(() => undefined),
  ).data
  emit({
    type: 'options',
    options: { models: listed && listedModels(listed), reasoning: ['low', 'medium', 'high'], current },
  })
  await chat.listSkills()
  // This needs a sign-in and the network, so nothing waits for it.
  chat.call('account/rateLimits/read', {}).then(
    (limits) => emit({ type: 'usage', usage: usageIn(limits) }),
    () => undefined,
  )
  return chat
}
