import { z } from 'zod'
import type { FileDiff } from '@shared/chat'
import { messageOf } from '@shared/errors'
import { maybe, maybeNumber, maybeText, stepStatus, textOf } from '../actions'
import type { Change, Channel, ChatDriver, ChatEvent, ChatRequest, Message } from '../chat'
import { answerCall } from './approval'
import { GREETING } from './app-server'
import { codexClient } from './client'
import type { CodexCall } from './client'
import { POLICIES, commonFlags } from './flags'
import { diffsOf, itemEvents, itemSchema } from './items'
import { listedModels, modelListSchema } from './probe'

const errorSchema = z.object({ message: z.string() })
const tokensSchema = z.object({ totalTokens: z.number(), inputTokens: z.number(), outputTokens: z.number() })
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
  tokenUsage: maybe(z.object({ total: tokensSchema, last: tokensSchema, modelContextWindow: maybeNumber })),
  error: maybe(errorSchema),
  willRetry: maybe(z.boolean()),
})
const threadSchema = z.object({
  thread: z.object({ id: z.string(), turns: maybe(z.array(z.object({ items: z.array(itemSchema) }))) }),
  model: maybeText,
  reasoningEffort: maybeText,
  sandbox: maybe(z.object({ type: z.string() })),
})

const SANDBOXES: Record<string, string> = {
  readOnly: 'ask',
  workspaceWrite: 'edit',
  dangerFullAccess: 'bypass',
}

const inputOf = ({ text, images }: Message): object[] => [
  ...images.map(({ mimeType, data }) => ({ type: 'image', url: `data:${mimeType};base64,${data}` })),
  { type: 'text', text },
]

class CodexChat implements ChatDriver {
  threadId = ''
  private turnId: Promise<string | undefined> = Promise.resolve(undefined)
  readonly call: CodexCall
  private readonly overrides: { model?: string; effort?: string } = {}
  private readonly asking = new Map<string | number, AbortController>()
  private readonly diffs = new Map<string, FileDiff[]>()
  /** Threads that Codex keeps for itself, such as the one that makes a title. */
  private readonly hidden = new Set<string>()
  private readonly subagents = new Set<string>()

  constructor(
    private readonly channel: Channel,
    private readonly request: ChatRequest,
  ) {
    this.call = codexClient(channel, (method, params, id) => {
      if (id !== undefined) void this.answer(id, method, params)
      else this.translate(method, paramsSchema.parse(params ?? {})).forEach(request.emit)
    })
  }

  async prompt(message: Message): Promise<void> {
    const started = this.call('turn/start', {
      threadId: this.threadId,
      input: inputOf(message),
      ...this.overrides,
    })
    this.turnId = started.then(
      (result) => paramsSchema.safeParse(result).data?.turn?.id,
      () => undefined,
    )
    await started
  }

  async steer(message: Message): Promise<void> {
    await this.call('turn/steer', {
      threadId: this.threadId,
      expectedTurnId: await this.turnId,
      input: inputOf(message),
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
    if (setting !== 'permissions') this.overrides[setting === 'model' ? 'model' : 'effort'] = value
    return setting !== 'permissions'
  }

  private translate(method: string, params: z.infer<typeof paramsSchema>): ChatEvent[] {
    const { threadId, thread, turn, item, itemId: id = '', delta: text = '', plan = [], tokenUsage } = params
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
      case 'turn/started':
        this.turnId = Promise.resolve(turn?.id)
        return [{ type: 'conversation', id: threadId }, { type: 'turn-started' }]
      case 'turn/completed': {
        const outcome = turn?.status === 'interrupted' || turn?.status === 'failed' ? turn.status : 'done'
        return [{ type: 'turn-ended', outcome, detail: turn?.error?.message }]
      }
      case 'item/started':
      case 'item/completed':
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
      case 'thread/tokenUsage/updated': {
        const { inputTokens, outputTokens } = tokenUsage?.total ?? {}
        const context = {
          contextTokens: tokenUsage?.last.totalTokens,
          contextWindow: tokenUsage?.modelContextWindow,
        }
        return [{ type: 'usage', usage: { inputTokens, outputTokens, ...context } }]
      }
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
  const { cwd, model, permissions = '', resume, fork, args, emit, replay } = request
  const channel = await request.open([...commonFlags(request), ...args, 'app-server'])
  const chat = new CodexChat(channel, request)
  await chat.call('initialize', GREETING)
  channel.send({ method: 'initialized' })

  const settings = { cwd, model, ...POLICIES[permissions] }
  const resumed =
    resume &&
    (await chat
      .call('thread/resume', { ...settings, threadId: resume, excludeTurns: !replay })
      .catch((error: unknown) => {
        if (!/no rollout|not found/i.test(messageOf(error))) throw error
        emit({
          type: 'notice',
          text: 'Codex no longer has this conversation, so it starts a new one.',
          isError: true,
        })
      }))
  const opened = threadSchema.parse(
    resumed ||
      (await (fork
        ? chat.call('thread/fork', { ...settings, threadId: fork })
        : chat.call('thread/start', settings))),
  )
  chat.threadId = opened.thread.id
  if (fork) emit({ type: 'conversation', id: chat.threadId })
  if (replay)
    for (const item of opened.thread.turns?.flatMap(({ items }) => items) ?? [])
      if (item.type === 'userMessage') replay({ type: 'user', text: textOf(item.content) })
      else itemEvents(item, true).forEach(replay)

  const current = {
    model: opened.model,
    reasoning: opened.reasoningEffort,
    permissions: SANDBOXES[opened.sandbox?.type ?? ''],
  }
  const listed = modelListSchema.safeParse(
    await chat.call('model/list', { limit: 200 }).catch(() => undefined),
  ).data
  emit({
    type: 'options',
    options: { models: listed && listedModels(listed), reasoning: ['low', 'medium', 'high'], current },
  })
  return chat
}
