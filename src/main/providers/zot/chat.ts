import { randomUUID } from 'node:crypto'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { actionOf, maybe, maybeNumber, maybeText, textOf } from '../actions'
import type { Change, Channel, ChatDriver, ChatEvent, ChatRequest, Message } from '../chat'
import { lineClient } from '../line-rpc/client'
import type { LineCall } from '../line-rpc/client'
import { unlessSlow } from '../patience'
import { option } from '../provider'
import { NO_TOKEN, listedModels, modelListSchema, stateSchema } from './probe'
import { fileOf } from './transcript'

const tokensSchema = z.object({
  input: z.number().catch(0),
  output: z.number().catch(0),
  cache_read: z.number().catch(0),
  cache_write: z.number().catch(0),
})
const eventSchema = tokensSchema.extend({
  type: z.string(),
  id: maybeText,
  delta: maybeText,
  name: maybeText,
  args: z.unknown().optional(),
  text: maybeText,
  content: z.unknown().optional(),
  is_error: maybe(z.boolean()),
  stop: maybeText,
  error: maybeText,
  message: maybeText,
  cost_usd: maybeNumber,
  auxiliary: maybe(z.boolean()),
})
type Ending = Extract<ChatEvent, { type: 'turn-ended' }>
const DONE: Ending = { type: 'turn-ended', outcome: 'done' }
const INTERRUPTED: Ending = { type: 'turn-ended', outcome: 'interrupted' }

function endingOf({ stop, error }: z.infer<typeof eventSchema>): Ending {
  if (stop === 'aborted') return INTERRUPTED
  if (stop === 'length')
    return { ...DONE, outcome: 'failed', detail: 'The reply reached the model’s length limit.' }
  return stop === 'error' ? { ...DONE, outcome: 'failed', detail: error } : DONE
}

class ZotChat implements ChatDriver {
  readonly call: LineCall
  model: string | undefined
  models: z.infer<typeof modelListSchema>['models'] = []
  private ending = DONE
  private replies = 0
  /** The kinds of text that this attempt at a reply has had. A retry starts each of them again. */
  private readonly begun = new Set<string>()
  /** It reports an abort only while text streams. At other times it reports an error, or nothing. */
  private isAborted = false
  /** A compaction never ends with `done`: a failed one sends only an error, and an aborted one nothing. */
  private isCompacting = false

  constructor(
    channel: Channel,
    private readonly request: ChatRequest,
    private readonly conversationId: string,
  ) {
    this.call = lineClient(channel, (message) => {
      const event = eventSchema.safeParse(message).data
      if (event) this.translate(event).forEach(request.emit)
    })
  }

  async prompt({ text, images }: Message): Promise<void> {
    this.ending = DONE
    this.isAborted = false
    this.isCompacting = false
    await this.call('prompt', {
      message: text,
      images: images.map(({ mimeType, data }) => ({ mime_type: mimeType, data })),
    })
  }

  async interrupt(): Promise<void> {
    this.isAborted = true
    await this.call('abort')
    if (this.isCompacting) this.request.emit(INTERRUPTED)
  }

  async compact(): Promise<void> {
    this.isCompacting = true
    await this.call('compact')
  }

  async apply({ setting, value }: Change): Promise<boolean> {
    await this.call(`set_${setting}`, { [setting]: value })
    if (setting === 'model') this.model = value
    return true
  }

  private translate(event: z.infer<typeof eventSchema>): ChatEvent[] {
    const { id = '', delta: text = '' } = event
    switch (event.type) {
      case 'turn_start':
        this.replies++
        return [{ type: 'conversation', id: this.conversationId }, { type: 'turn-started' }]
      case 'assistant_start':
        this.begun.clear()
        return []
      case 'text_delta':
      case 'reasoning_delta': {
        const kind = event.type === 'text_delta' ? 'assistant' : 'reasoning'
        if (this.isCompacting || !text) return []
        const isWhole = !this.begun.has(kind)
        this.begun.add(kind)
        return [{ type: 'text', kind, id: `${kind} ${this.replies}`, text, isWhole }]
      }
      case 'tool_call':
        return [{ type: 'tool', id, ...actionOf(event.name ?? 'Tool', event.args) }]
      case 'tool_progress':
        return [{ type: 'tool', id, moreOutput: event.text }]
      case 'tool_result':
        return [
          { type: 'tool', id, output: textOf(event.content), status: event.is_error ? 'failed' : 'done' },
        ]
      case 'usage': {
        const inputTokens = event.input + event.cache_read + event.cache_write
        const contextWindow =
          this.models.find((listed) => listed.id === this.model)?.context_window || undefined
        const contextTokens = event.auxiliary ? undefined : inputTokens + event.output
        return [
          {
            type: 'usage',
            isIncrement: true,
            usage: {
              inputTokens,
              outputTokens: event.output,
              costUsd: event.cost_usd,
              contextTokens,
              contextWindow,
            },
          },
        ]
      }
      case 'turn_end':
        this.ending = endingOf(event)
        return []
      case 'error':
        if (this.ending !== INTERRUPTED) this.ending = { ...DONE, outcome: 'failed', detail: event.message }
        return this.isCompacting ? [this.ending] : []
      case 'compact_done':
        return [{ type: 'notice', text: 'The conversation was compacted.' }, DONE]
      case 'done':
        return [this.isAborted ? INTERRUPTED : this.ending]
      default:
        return []
    }
  }
}

export async function startZotChat(request: ChatRequest): Promise<ChatDriver> {
  const { installation, resume, model, reasoning, args, storage, emit } = request
  const help = await unlessSlow(
    installation.remember('help', () => installation.ask(['--help'])),
    3000,
    '',
  )
  const conversationId = resume ?? randomUUID()
  mkdirSync(storage, { recursive: true })
  const channel = await request.open(
    [
      'rpc',
      // In this mode it stores nothing unless it is told where.
      ...option(
        '--session',
        /--session\b/.test(help)
          ? (fileOf(conversationId, request.env) ?? join(storage, `${conversationId}.jsonl`))
          : undefined,
      ),
      ...(help.includes('--show-reasoning') ? ['--show-reasoning'] : []),
      ...option('--model', model),
      ...option('--reasoning', reasoning),
      ...args,
    ],
    NO_TOKEN,
  )
  const chat = new ZotChat(channel, request, conversationId)
  const state = stateSchema.parse(await chat.call('get_state'))
  const listed = modelListSchema.safeParse(await chat.call('get_models').catch(() => undefined)).data
  chat.model = state.model
  chat.models = listed?.models ?? []
  emit({
    type: 'options',
    options: {
      models: listed && listedModels(listed, state),
      current: { model: state.model, reasoning: state.reasoning || undefined },
    },
    capabilities: { reasoning: state.reasoning !== undefined },
  })
  if (resume && state.message_count === 0)
    emit({
      type: 'notice',
      text: 'This release of zot does not store chat conversations, so it does not remember the above.',
    })
  return chat
}
