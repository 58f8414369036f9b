import { existsSync } from 'node:fs'
import { z } from 'zod'
import type { ChatCommand } from '@shared/chat'
import { messageOf } from '@shared/errors'
import { actionOf, maybe, maybeNumber, maybeText, textOf } from '../actions'
import { ALLOW, DENY, askEach } from '../asking'
import { commandIn } from '../chat'
import type { Branching, Change, Channel, ChatDriver, ChatEvent, ChatRequest, Message } from '../chat'
import { lineClient } from '../line-rpc/client'
import type { LineCall } from '../line-rpc/client'
import { piBranching } from './branching'
import { commonFlags } from './flags'
import { messageSchema, storedEvents } from './messages'
import { idOf, listedModels, modelSchema } from './probe'

const resultSchema = z.object({ content: z.unknown() })
const eventSchema = z.object({
  type: z.string(),
  id: maybeText,
  assistantMessageEvent: maybe(z.object({ type: z.string(), delta: maybeText })),
  message: z.unknown().optional(),
  toolCallId: maybeText,
  toolName: maybeText,
  args: z.unknown().optional(),
  partialResult: maybe(resultSchema),
  result: maybe(resultSchema),
  isError: maybe(z.boolean()),
  errorMessage: maybeText,
  aborted: maybe(z.boolean()),
  method: maybeText,
  title: maybeText,
  options: maybe(z.array(z.string())),
})
type PiEvent = z.infer<typeof eventSchema>
const stateSchema = z.object({
  model: maybe(modelSchema),
  thinkingLevel: maybeText,
  sessionId: maybeText,
  sessionFile: maybeText,
})
const statsSchema = z.object({
  tokens: z.object({ input: z.number(), output: z.number(), cacheRead: z.number(), cacheWrite: z.number() }),
  cost: maybeNumber,
  contextUsage: maybe(z.object({ tokens: maybeNumber, contextWindow: maybeNumber })),
})

const commandsSchema = z.object({
  commands: z.array(z.object({ name: z.string(), description: z.string().catch('') })),
})
/** Its own interface runs this. Over RPC it would reach the model as text. */
const COMPACT = {
  name: 'compact',
  description: 'Summarise the conversation to free its context',
  argumentHint: '[instructions]',
}

const fieldsOf = ({ text, images }: Message): object => ({
  message: text,
  images: images.map((image) => ({ type: 'image', ...image })),
})

class PiChat implements ChatDriver {
  readonly call: LineCall
  readonly branching: Branching
  commands: ChatCommand[] = []
  state: z.infer<typeof stateSchema> = stateSchema.parse({})
  private last: z.infer<typeof messageSchema> | undefined
  private replies = 0
  /** The messages that it has yet to show to the model. It does so in order, and without ids. */
  private waiting: string[] = []

  constructor(
    private readonly channel: Channel,
    private readonly request: ChatRequest,
  ) {
    this.call = lineClient(channel, (message) => {
      const event = eventSchema.safeParse(message).data
      if (event) this.translate(event).forEach(request.emit)
    })
    this.branching = piBranching(this.call)
  }

  isCommand(text: string): boolean {
    const typed = commandIn(text)?.name
    return this.commands.some(({ name }) => name === typed)
  }

  async prompt(message: Message): Promise<void> {
    const command = commandIn(message.text)
    if (command?.name === COMPACT.name) return this.compact(command.rest || undefined)
    this.waiting = [message.id]
    const answer = z
      .object({ disposition: z.string() })
      .safeParse(await this.call('prompt', fieldsOf(message))).data
    // An extension's command starts no run.
    if (answer?.disposition === 'handled') this.request.emit({ type: 'turn-ended', outcome: 'done' })
  }

  async steer(message: Message): Promise<void> {
    this.waiting.push(message.id)
    await this.call('steer', fieldsOf(message))
  }

  async interrupt(): Promise<void> {
    // Or it would go on with them after the abort.
    if (this.waiting.length > 0) await this.call('clear_queue').catch(() => undefined)
    await this.call('abort')
  }

  async compact(customInstructions?: string): Promise<void> {
    this.last = undefined
    void this.call('compact', { customInstructions }).then(
      () => this.finish(false),
      (error: unknown) =>
        this.request.emit({ type: 'turn-ended', outcome: 'failed', detail: messageOf(error) }),
    )
  }

  async apply({ setting, value }: Change): Promise<boolean> {
    const [provider, ...rest] = value.split('/')
    if (setting === 'reasoning') await this.call('set_thinking_level', { level: value })
    // A name without a provider needs a new process, since only pi's launch flag matches part of a name.
    else if (rest.length === 0) return false
    else await this.call('set_model', { provider, modelId: rest.join('/') })
    return true
  }

  async reportUsage(): Promise<void> {
    const stats = statsSchema.safeParse(await this.call('get_session_stats').catch(() => undefined)).data
    if (!stats) return
    const { input, output, cacheRead, cacheWrite } = stats.tokens
    const { tokens: contextTokens, contextWindow } = stats.contextUsage ?? {}
    const usage = {
      inputTokens: input + cacheRead + cacheWrite,
      outputTokens: output,
      costUsd: stats.cost || undefined,
      contextTokens,
      contextWindow,
    }
    this.request.emit({ type: 'usage', usage })
  }

  private async finish(isAborted: boolean | undefined): Promise<void> {
    const { stopReason, errorMessage } = this.last ?? {}
    await this.reportUsage()
    const outcome =
      isAborted || stopReason === 'aborted' ? 'interrupted' : stopReason === 'error' ? 'failed' : 'done'
    this.stored().forEach(this.request.emit)
    this.request.emit({
      type: 'turn-ended',
      outcome,
      detail: outcome === 'failed' ? errorMessage : undefined,
    })
  }

  /** Resuming a conversation that is not yet on disk makes pi exit. */
  stored(): ChatEvent[] {
    const { sessionId: id, sessionFile } = this.state
    return id && sessionFile && existsSync(sessionFile) ? [{ type: 'conversation', id }] : []
  }

  private translate(event: PiEvent): ChatEvent[] {
    const { toolCallId: id = '', assistantMessageEvent: update } = event
    switch (event.type) {
      case 'agent_start':
        this.last = undefined
        return [{ type: 'turn-started' }]
      case 'message_start': {
        this.replies++
        const messageId = messageSchema.safeParse(event.message).data?.role === 'user' && this.waiting.shift()
        return messageId ? [...this.stored(), { type: 'joined', messageId }] : this.stored()
      }
      case 'message_update': {
        const kind =
          update?.type === 'text_delta' ? 'assistant' : update?.type === 'thinking_delta' && 'reasoning'
        return kind && update?.delta
          ? [{ type: 'text', kind, id: `${kind} ${this.replies}`, text: update.delta }]
          : []
      }
      case 'message_end': {
        const message = messageSchema.safeParse(event.message).data
        if (message?.role === 'assistant') this.last = message
        return this.stored()
      }
      case 'tool_execution_start':
        return [{ type: 'tool', id, ...actionOf(event.toolName ?? 'Tool', event.args) }]
      case 'tool_execution_update':
        return [{ type: 'tool', id, output: textOf(event.partialResult?.content) }]
      case 'tool_execution_end':
        return [
          {
            type: 'tool',
            id,
            output: textOf(event.result?.content),
            status: event.isError ? 'failed' : 'done',
          },
        ]
      case 'auto_retry_start':
        return [{ type: 'notice', text: `The request failed, and is being retried: ${event.errorMessage}` }]
      case 'compaction_end':
        return event.aborted || event.errorMessage
          ? []
          : [{ type: 'notice', text: 'The conversation was compacted.' }]
      case 'agent_settled':
        void this.finish(event.aborted)
        return []
      case 'extension_ui_request':
        if (event.method === 'notify') return [{ type: 'notice', text: textOf(event.message) }]
        void this.answer(event)
        return []
      default:
        return []
    }
  }

  /** pi asks nothing by itself, but the user's extensions may. */
  private async answer({ id, method = '', title = '', message, options }: PiEvent): Promise<void> {
    const { ask } = this.request
    const respond = (fields: object): void =>
      this.channel.send({ type: 'extension_ui_response', id, ...fields })
    if (method === 'confirm') {
      const answer = await ask({
        kind: 'approval',
        title,
        input: textOf(message) || undefined,
        options: [ALLOW, DENY],
      })
      return respond({ confirmed: answer?.option.effect === 'allow' })
    }
    if (!['select', 'input', 'editor'].includes(method)) return
    const answers = await askEach(ask, [{ question: title, options: options?.map((label) => ({ label })) }])
    respond(Array.isArray(answers) ? { value: answers[0]?.[0] } : { cancelled: true })
  }
}

export async function startPiChat(request: ChatRequest): Promise<ChatDriver> {
  const chat = new PiChat(await request.open(['--mode', 'rpc', ...commonFlags(request)]), request)
  chat.state = stateSchema.parse(await chat.call('get_state'))
  chat.stored().forEach(request.emit)
  const { model, thinkingLevel } = chat.state
  const models = z.object({ models: z.array(modelSchema) }).safeParse(await chat.call('get_available_models'))
    .data?.models
  request.emit({
    type: 'options',
    options: {
      models: listedModels(models ?? []),
      current: { model: model && idOf(model), reasoning: thinkingLevel },
    },
  })
  chat.commands = [
    COMPACT,
    ...(commandsSchema.safeParse(await chat.call('get_commands')).data?.commands ?? []),
  ]
  request.emit({ type: 'commands', commands: chat.commands })
  if (request.replay && (request.resume ?? request.fork)) {
    const stored = z
      .object({ messages: z.array(messageSchema) })
      .safeParse(await chat.call('get_messages')).data
    stored?.messages.flatMap(storedEvents).forEach(request.replay)
  }
  return chat
}
