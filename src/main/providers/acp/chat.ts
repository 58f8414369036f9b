import { PROTOCOL_VERSION, client } from '@agentclientprotocol/sdk'
import type {
  AgentCapabilities,
  AnyMessage,
  AuthMethod,
  ClientContext,
  LoadSessionResponse,
  NewSessionResponse,
  PromptResponse,
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionUpdate,
  Stream,
} from '@agentclientprotocol/sdk'
import type { Action, ChatCommand } from '@shared/chat'
import { defined } from '@shared/defined'
import { commandIn } from '../chat'
import type { Change, Channel, ChatDriver, ChatEvent, ChatRequest, Message } from '../chat'
import type { AcpAgent } from './agent'
import { offeredOptions } from './approval'
import { explain, explained, isSignedOut } from './errors'
import { loadConversation } from './load'
import { Replay } from './replay'
import { AcpSettings, SETTINGS } from './settings'
import { canSignInHere, chooseSignIn, signInRemedy } from './sign-in'
import { TokenCounter } from './tokens'
import { actionIn, commandsOf, textIn, updateEvents } from './updates'

type Ending = Extract<ChatEvent, { type: 'turn-ended' }>

const STOPS: Record<string, string> = {
  max_tokens: 'The reply reached the model’s length limit.',
  max_turn_requests: 'The turn reached the agent’s limit on model requests.',
  refusal: 'The model refused to go on.',
}
const failed = (detail: string): Ending => ({ type: 'turn-ended', outcome: 'failed', detail })

/** Notifications that came before an answer are still being handed out when it arrives. */
const notificationsRead = (): Promise<void> => new Promise((resolve) => setImmediate(resolve))

function streamOf(channel: Channel): Stream {
  return {
    writable: new WritableStream({ write: (message) => channel.send(message) }),
    readable: new ReadableStream({
      start(controller) {
        channel.onMessage((message) => controller.enqueue(message as AnyMessage))
        channel.ended.addEventListener('abort', () => controller.error(new Error('The agent has exited.')))
      },
    }),
  }
}

class AcpChat implements ChatDriver {
  private readonly agent: ClientContext
  private can: AgentCapabilities = {}
  private authMethods: AuthMethod[] = []
  private sessionId = ''
  private settings: AcpSettings
  /** What the user has chosen, which a new conversation gets too. */
  private readonly chosen: Partial<Record<Change['setting'], string>>
  private commands: ChatCommand[] = []
  private tokens = new TokenCounter(false)
  /** Set while a conversation is being opened. */
  private opening: Replay | undefined
  /** The user chose to bypass permissions, and the agent has no mode for that. */
  private allowsAll = false
  private readonly actions = new Map<string, Partial<Action>>()
  private turn: { isCompaction?: boolean; failure?: string; suspect?: ChatEvent } = {}
  private cancelSignIn: (() => void) | undefined

  constructor(
    channel: Channel,
    private readonly request: ChatRequest,
    private readonly traits: AcpAgent,
  ) {
    const { model, reasoning, permissions } = request
    this.chosen = { model, reasoning, permissions }
    this.settings = new AcpSettings(undefined, traits)
    this.agent = client({ name: 'muster' })
      .onRequest('session/request_permission', ({ params, signal }) => this.askPermission(params, signal))
      .onNotification('session/update', ({ params }) => {
        if (this.opening || params.sessionId === this.sessionId) this.update(params.update)
      })
      .connect(streamOf(channel)).agent
  }

  async start(): Promise<void> {
    const { protocolVersion, agentCapabilities, authMethods } = await this.agent.request('initialize', {
      protocolVersion: PROTOCOL_VERSION,
      clientCapabilities: { session: { notices: {}, compaction: {} } },
    })
    if (protocolVersion !== PROTOCOL_VERSION)
      throw new Error(
        `It speaks version ${protocolVersion} of ACP, and Muster speaks version ${PROTOCOL_VERSION}. Use terminal mode.`,
      )
    this.can = agentCapabilities ?? {}
    this.authMethods = authMethods ?? []
    const images = Boolean(this.can.promptCapabilities?.image)
    this.request.emit({ type: 'options', options: {}, capabilities: { images } })
    try {
      await this.open(this.request.resume, this.request.replay)
    } catch (error) {
      if (!isSignedOut(error)) throw error
      const text = signInRemedy(this.authMethods)
      if (!canSignInHere(this.authMethods)) throw new Error(text, { cause: error })
      this.request.emit({ type: 'notice', text, isError: true })
    }
  }

  isCommand(text: string): boolean {
    const name = commandIn(text)?.name
    return name === 'clear' || this.lists(name)
  }

  async prompt({ text, images }: Message): Promise<void> {
    if (!this.sessionId) await this.signIn()
    if (commandIn(text)?.name === 'clear') return this.clear()
    this.send(text, images)
  }

  async compact(): Promise<void> {
    this.send(`/${this.compactCommand}`, [])
  }

  async interrupt(): Promise<void> {
    if (this.cancelSignIn) this.cancelSignIn()
    else await this.agent.notify('session/cancel', { sessionId: this.sessionId })
  }

  async apply(change: Change): Promise<boolean> {
    if (this.needsNewProcess(change)) return false
    await this.set(change)
    this.chosen[change.setting] = change.value
    if (change.setting === 'permissions') this.allowsAll = false
    return true
  }

  private get compactCommand(): string {
    return this.traits.compactCommand ?? 'compact'
  }

  private lists(command: string | undefined): boolean {
    return this.commands.some(({ name }) => name === command)
  }

  private needsNewProcess(change: Change): boolean {
    return (
      change.setting === 'model' && Boolean(this.traits.takesModelAtStart) && !this.settings.offers(change)
    )
  }

  private async open(resume?: string, replay?: ChatRequest['replay']): Promise<void> {
    const { cwd, mcp, emit } = this.request
    const env = Object.entries(mcp?.env ?? {}).map(([name, value]) => ({ name, value }))
    const place = { cwd, mcpServers: mcp ? [{ name: 'muster', ...mcp, env }] : [] }
    const earlier = (this.opening = new Replay(this.traits.replayNoise))
    try {
      const loaded =
        resume && this.can.loadSession
          ? await loadConversation(this.agent, this.can, { ...place, sessionId: resume })
          : undefined
      const opened = loaded
        ? { ...loaded, sessionId: resume ?? '' }
        : await this.agent.request<NewSessionResponse>('session/new', place)
      this.sessionId = opened.sessionId
      this.tokens = new TokenCounter(this.traits.usage === 'since-start')
      if (resume && !loaded)
        emit(
          this.can.loadSession
            ? {
                type: 'notice',
                text: 'The agent no longer has this conversation, so it starts a new one.',
                isError: true,
              }
            : {
                type: 'notice',
                text: 'This agent cannot load an earlier conversation, so it does not remember the above.',
              },
        )
      await this.configure(opened)
      await notificationsRead()
      if (loaded && replay) for (const event of earlier.events) replay(event)
    } finally {
      this.opening = undefined
    }
  }

  private async configure(opened: LoadSessionResponse): Promise<void> {
    this.settings = new AcpSettings(opened, this.traits)
    const described = this.settings.describe()
    this.request.emit(described)
    this.allowsAll =
      this.chosen.permissions === 'bypass' &&
      !this.settings.offers({ setting: 'permissions', value: 'bypass' })
    for (const setting of SETTINGS) {
      const value = setting === 'permissions' && this.allowsAll ? undefined : this.chosen[setting]
      if (!value || !described.capabilities?.[setting] || value === described.options.current?.[setting])
        continue
      if (!this.needsNewProcess({ setting, value })) await this.set({ setting, value })
    }
  }

  /** A refusal leaves the message as not sent, so that Retry asks again. */
  private async signIn(): Promise<void> {
    const cancelled = new Promise<false>((resolve) => (this.cancelSignIn = () => resolve(false)))
    const authenticate = async (): Promise<boolean> => {
      const methodId = await chooseSignIn(this.authMethods, this.request.ask)
      if (methodId) await this.agent.request('authenticate', { methodId }).catch(explained)
      return methodId !== undefined
    }
    const isSignedIn = await Promise.race([authenticate(), cancelled]).finally(
      () => (this.cancelSignIn = undefined),
    )
    if (!isSignedIn) throw new Error('The agent is not signed in.')
    await this.open(this.request.resume).catch(explained)
  }

  /** An agent's own `/clear` would move to a conversation whose id it never tells. */
  private async clear(): Promise<void> {
    await this.open().catch(explained)
    this.request.emit({ type: 'cleared' })
    this.request.emit({ type: 'turn-ended', outcome: 'done' })
  }

  private send(text: string, images: Message['images']): void {
    const { emit } = this.request
    const prompt = [
      ...images.map((image) => ({ type: 'image' as const, ...image })),
      { type: 'text' as const, text },
    ]
    this.turn = { isCompaction: commandIn(text)?.name === this.compactCommand }
    // It answers only when the turn is over, and announces no start.
    void this.agent
      .request<PromptResponse>('session/prompt', { sessionId: this.sessionId, prompt })
      .finally(notificationsRead)
      .then((response) => this.endingOf(response))
      .catch((error: unknown) =>
        failed(
          isSignedOut(error) ? `${explain(error)}. Sign in from terminal mode, then retry.` : explain(error),
        ),
      )
      .then((ending) => {
        this.showSuspect()
        this.turn = {}
        this.actions.clear()
        emit(ending)
      })
    emit({ type: 'conversation', id: this.sessionId })
    emit({ type: 'turn-started' })
  }

  private async endingOf(response: PromptResponse): Promise<Ending> {
    this.tokens.read(response).forEach(this.request.emit)
    if (response.stopReason === 'cancelled') return { type: 'turn-ended', outcome: 'interrupted' }
    const spoken = this.turn.suspect && (await this.traits.spokenFailure?.confirm(this.sessionId))
    if (spoken) this.turn.suspect = undefined
    const failure = spoken ?? this.turn.failure ?? STOPS[response.stopReason]
    return failure ? failed(failure) : { type: 'turn-ended', outcome: 'done' }
  }

  /** Text that reads like a failure is held back until it is known to be a reply. */
  private showSuspect(): void {
    if (this.turn.suspect) this.request.emit(this.turn.suspect)
    this.turn.suspect = undefined
  }

  private async set(change: Change): Promise<void> {
    const [method, params] = this.settings.callFor(change)
    const result = await this.agent
      .request<LoadSessionResponse | null>(method, { sessionId: this.sessionId, ...params })
      .catch(explained)
    if (!result?.configOptions)
      return this.request.emit({ type: 'options', options: { current: { [change.setting]: change.value } } })
    this.settings.configOptions = result.configOptions
    this.request.emit(this.settings.describe())
  }

  private update(update: SessionUpdate): void {
    const { emit } = this.request
    switch (update.sessionUpdate) {
      case 'config_option_update':
        this.settings.configOptions = update.configOptions
        return emit(this.settings.describe())
      case 'current_mode_update': {
        const permissions = this.settings.nameOf('permissions', update.currentModeId)
        return emit({ type: 'options', options: { current: { permissions } } })
      }
      case 'available_commands_update':
        this.commands = commandsOf(update.availableCommands)
        emit({ type: 'commands', commands: this.commands })
        return emit({
          type: 'options',
          options: {},
          capabilities: { compact: this.lists(this.compactCommand) },
        })
      case 'tool_call':
      case 'tool_call_update':
        this.remember(update.toolCallId, actionIn(update))
        break
      default:
    }
    if (this.traits.usage === 'in-chunks' && !this.opening) this.tokens.read(update._meta).forEach(emit)
    for (const event of updateEvents(update, this.actions.size)) {
      if (event.type === 'usage' || update.sessionUpdate === 'notice') emit(event)
      else if (this.opening) this.opening.add(event, update)
      else if (event.type !== 'user') this.show(event)
    }
  }

  private show(event: ChatEvent): void {
    this.showSuspect()
    if (event.type === 'text' && this.traits.spokenFailure?.pattern.test(event.text))
      this.turn.suspect = event
    else if (event.type === 'text' && this.traits.spokenNotice?.test(event.text))
      this.request.emit({ type: 'notice', text: event.text })
    else if (event.type === 'notice' && event.isError && this.turn.isCompaction)
      this.turn.failure = event.text
    else this.request.emit(event)
  }

  /** A request for permission may name a tool call without repeating it. */
  private remember(id: string, action: Partial<Action>): Partial<Action> {
    const merged = { ...this.actions.get(id), ...defined(action) }
    this.actions.set(id, merged)
    return merged
  }

  private async askPermission(
    { toolCall, options }: RequestPermissionRequest,
    signal: AbortSignal,
  ): Promise<RequestPermissionResponse> {
    const { emit, ask } = this.request
    const id = toolCall.toolCallId
    const action = { title: 'Use a tool', ...this.remember(id, actionIn(toolCall)) }
    emit({ type: 'tool', id, ...action })
    const once = options.find(({ kind }) => kind === 'allow_once')
    if (this.allowsAll && once) return { outcome: { outcome: 'selected', optionId: once.optionId } }

    const question = { toolId: id, ...action, text: textIn(toolCall), options: offeredOptions(options) }
    const answer = await ask({ kind: 'approval', ...question }, signal)
    if (answer?.option.effect === 'deny') emit({ type: 'tool', id, status: 'denied' })
    return {
      outcome: answer ? { outcome: 'selected', optionId: answer.option.id } : { outcome: 'cancelled' },
    }
  }
}

export async function startAcpChat(request: ChatRequest, agent: AcpAgent): Promise<ChatDriver> {
  const chat = new AcpChat(await request.open(agent.args, agent.env), request, agent)
  await chat.start().catch(explained)
  return chat
}
