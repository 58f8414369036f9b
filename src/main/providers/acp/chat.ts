import { PROTOCOL_VERSION, client } from '@agentclientprotocol/sdk'
import type {
  AnyMessage,
  ClientContext,
  LoadSessionResponse,
  NewSessionResponse,
  PromptResponse,
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionUpdate,
  Stream,
} from '@agentclientprotocol/sdk'
import { z } from 'zod'
import type { Action } from '@shared/chat'
import { defined } from '@shared/defined'
import { messageOf } from '@shared/errors'
import type { Environment } from '../../processes/environment'
import { maybe, maybeNumber, maybeText } from '../actions'
import type { Change, Channel, ChatDriver, ChatEvent, ChatRequest, Message } from '../chat'
import { AcpSettings } from './settings'
import { actionIn, updateEvents } from './updates'

export interface AcpAgent {
  args: string[]
  env?: Environment
  /** Muster's name for each of its modes that has one. */
  modes?: Record<string, string>
  /** Matches text that the agent adds when it replays a conversation, and that is not shown. */
  replayNoise?: RegExp
}

const STOPS: Record<string, string> = {
  max_tokens: 'The reply reached the model’s length limit.',
  max_turn_requests: 'The turn reached the agent’s limit on model requests.',
  refusal: 'The model refused to go on.',
}
const detailsSchema = z.object({ data: z.object({ details: maybeText, message: maybeText }) })
const turnUsageSchema = z.object({
  usage: maybe(
    z.object({ inputTokens: z.number(), outputTokens: z.number(), cachedReadTokens: maybeNumber }),
  ),
})

/** An agent's "Internal error" keeps its reason in its data. */
function explain(error: unknown): string {
  const { details, message } = detailsSchema.safeParse(error).data?.data ?? {}
  return [messageOf(error), details ?? message].filter(Boolean).join(': ')
}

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
  private sessionId = ''
  private settings: AcpSettings
  private isOpening = true
  /** The user chose to bypass permissions, and the agent has no mode for that. */
  private allowsAll = false
  private readonly actions = new Map<string, Partial<Action>>()

  constructor(
    channel: Channel,
    private readonly request: ChatRequest,
    private readonly traits: AcpAgent,
  ) {
    this.settings = new AcpSettings(undefined, {})
    this.agent = client({ name: 'muster' })
      .onRequest('session/request_permission', ({ params, signal }) => this.askPermission(params, signal))
      .onNotification('session/update', ({ params }) => {
        if (this.isOpening || params.sessionId === this.sessionId) this.update(params.update)
      })
      .connect(streamOf(channel)).agent
  }

  async open(): Promise<void> {
    const { cwd, resume, mcp, emit, model, reasoning, permissions } = this.request
    const { agentCapabilities: can } = await this.agent.request('initialize', {
      protocolVersion: PROTOCOL_VERSION,
      clientCapabilities: {},
    })
    const env = Object.entries(mcp?.env ?? {}).map(([name, value]) => ({ name, value }))
    const place = { cwd, mcpServers: mcp ? [{ name: 'muster', ...mcp, env }] : [] }
    let opened: LoadSessionResponse | undefined
    if (resume && can?.loadSession) {
      opened = await this.agent.request('session/load', { ...place, sessionId: resume })
      this.sessionId = resume
    } else {
      const created = await this.agent.request<NewSessionResponse>('session/new', place)
      this.sessionId = created.sessionId
      opened = created
      if (resume)
        emit({
          type: 'notice',
          text: 'This agent cannot load an earlier conversation, so it does not remember the above.',
        })
    }
    this.settings = new AcpSettings(opened, this.traits.modes ?? {})
    const described = this.settings.describe()
    emit({
      ...described,
      capabilities: { ...described.capabilities, images: Boolean(can?.promptCapabilities?.image) },
    })
    this.allowsAll =
      permissions === 'bypass' && !described.options.permissions?.some(({ id }) => id === 'bypass')
    const wanted = { model, reasoning, permissions: this.allowsAll ? undefined : permissions }
    for (const setting of ['model', 'reasoning', 'permissions'] as const) {
      const value = wanted[setting]
      if (value && described.capabilities?.[setting] && value !== described.options.current?.[setting])
        await this.set({ setting, value })
    }
    // Notifications that came before the last answer are still being handed out.
    await new Promise(setImmediate)
    this.isOpening = false
  }

  async prompt({ text, images }: Message): Promise<void> {
    const { emit } = this.request
    const prompt = [
      ...images.map((image) => ({ type: 'image' as const, ...image })),
      { type: 'text' as const, text },
    ]
    // It answers only when the turn is over, and announces no start.
    void this.agent
      .request<PromptResponse>('session/prompt', { sessionId: this.sessionId, prompt })
      .then(
        (response): ChatEvent => {
          const { stopReason } = response
          const { usage } = turnUsageSchema.parse(response)
          if (usage)
            emit({
              type: 'usage',
              isIncrement: true,
              usage: {
                inputTokens: usage.inputTokens + (usage.cachedReadTokens ?? 0),
                outputTokens: usage.outputTokens,
              },
            })
          const outcome = stopReason === 'cancelled' ? 'interrupted' : STOPS[stopReason] ? 'failed' : 'done'
          return { type: 'turn-ended', outcome, detail: STOPS[stopReason] }
        },
        (error: unknown): ChatEvent => ({ type: 'turn-ended', outcome: 'failed', detail: explain(error) }),
      )
      .then((ending) => {
        this.actions.clear()
        setImmediate(emit, ending)
      })
    emit({ type: 'conversation', id: this.sessionId })
    emit({ type: 'turn-started' })
  }

  interrupt(): Promise<void> {
    return this.agent.notify('session/cancel', { sessionId: this.sessionId })
  }

  async apply(change: Change): Promise<boolean> {
    await this.set(change)
    if (change.setting === 'permissions') this.allowsAll = false
    return true
  }

  private async set(change: Change): Promise<void> {
    const [method, params] = this.settings.callFor(change)
    const result = await this.agent
      .request<LoadSessionResponse | null>(method, { sessionId: this.sessionId, ...params })
      .catch((error: unknown) => Promise.reject(new Error(explain(error))))
    if (!result?.configOptions)
      return this.request.emit({ type: 'options', options: { current: { [change.setting]: change.value } } })
    this.settings.configOptions = result.configOptions
    this.request.emit(this.settings.describe())
  }

  private update(update: SessionUpdate): void {
    const { emit, replay } = this.request
    if (update.sessionUpdate === 'config_option_update') {
      this.settings.configOptions = update.configOptions
      return emit(this.settings.describe())
    }
    if (update.sessionUpdate === 'current_mode_update')
      return emit({
        type: 'options',
        options: {
          current: { permissions: this.traits.modes?.[update.currentModeId] ?? update.currentModeId },
        },
      })
    if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update')
      this.remember(update.toolCallId, actionIn(update))
    for (const event of updateEvents(update)) {
      if (event.type === 'usage' || (!this.isOpening && event.type !== 'user')) emit(event)
      else if (this.isOpening && !('text' in event && this.traits.replayNoise?.test(event.text)))
        replay?.(event)
    }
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

    // The narrowest first, whatever order the agent likes.
    const order = ['allow_once', 'allow_always', 'reject_once', 'reject_always']
    const offered = options
      .toSorted((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind))
      .map(({ optionId, name, kind }) => ({
        id: optionId,
        label: name,
        effect: kind.startsWith('allow') ? ('allow' as const) : ('deny' as const),
      }))
    const answer = await ask({ kind: 'approval', toolId: id, ...action, options: offered }, signal)
    if (answer?.option.effect === 'deny') emit({ type: 'tool', id, status: 'denied' })
    return {
      outcome: answer ? { outcome: 'selected', optionId: answer.option.id } : { outcome: 'cancelled' },
    }
  }
}

export async function startAcpChat(request: ChatRequest, agent: AcpAgent): Promise<ChatDriver> {
  const chat = new AcpChat(await request.open(agent.args, agent.env), request, agent)
  await chat.open().catch((error: unknown) => Promise.reject(new Error(explain(error))))
  return chat
}
