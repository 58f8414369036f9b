import { z } from 'zod'
import { actionOf, diffOf, maybe, maybeNumber, maybeText, stepStatus, textOf } from '../actions'
import type { ChatEvent } from '../chat'

const blockSchema = z.object({
  type: z.string(),
  id: maybeText,
  name: maybeText,
  input: z.unknown().optional(),
  text: maybeText,
  thinking: maybeText,
  tool_use_id: maybeText,
  content: z.unknown().optional(),
  is_error: maybe(z.boolean()),
})
const usageSchema = z.object({
  input_tokens: maybeNumber,
  output_tokens: maybeNumber,
  cache_read_input_tokens: maybeNumber,
  cache_creation_input_tokens: maybeNumber,
})
const overwriteSchema = z.object({
  type: z.literal('update'),
  filePath: z.string(),
  originalFile: z.string(),
  content: z.string(),
})
const decisionSchema = z.object({ decision: z.string() })
const recordSchema = z.object({
  type: z.string(),
  parent_tool_use_id: maybeText,
  isSidechain: maybe(z.boolean()),
  isMeta: maybe(z.boolean()),
  isCompactSummary: maybe(z.boolean()),
  uuid: maybeText,
  error: maybeText,
  // Each of these two is spelled in one way in the stream, and in another in a transcript.
  tool_use_result: maybe(overwriteSchema),
  toolUseResult: maybe(overwriteSchema),
  tool_result_meta: maybe(z.array(z.object({ permission_decision: maybe(decisionSchema) }))),
  permissionDecision: maybe(decisionSchema),
  attachment: maybe(
    z.object({
      type: z.string(),
      commandMode: maybeText,
      source_uuid: maybeText,
      prompt: z.unknown().optional(),
    }),
  ),
  message: maybe(
    z.object({
      id: maybeText,
      content: z.union([z.string(), z.array(blockSchema)]),
      usage: maybe(usageSchema),
    }),
  ),
  event: maybe(
    z.object({
      type: z.string(),
      index: maybeNumber,
      message: maybe(z.object({ id: z.string() })),
      delta: maybe(z.object({ text: maybeText, thinking: maybeText })),
    }),
  ),
})
const todosSchema = z.object({ todos: z.array(z.object({ content: z.string(), status: z.string() })) })
const stepSchema = z.object({ taskId: maybeText, subject: maybeText, status: maybeText })

type ClaudeRecord = z.infer<typeof recordSchema>

/** Text that Claude Code inserts as a user message. */
const INJECTED =
  /^\s*(<(command|local-command|bash|system|task|teammate|user-memory|user-prompt|ide)[-_][\w-]*[ >]|\[Request interrupted)/
/** A skill or a command of the user's own. One that never reaches the model begins with its name. */
const PROMPT_COMMAND =
  /^<command-message>[^<]*<\/command-message>\s*<command-name>([^<]*)<\/command-name>(?:\s*<command-args>(.*)<\/command-args>)?/s

function saidByUser(text: string, anchor: string | undefined): ChatEvent[] {
  const [, command, words = ''] = PROMPT_COMMAND.exec(text) ?? []
  if (command) return [{ type: 'user', text: `${command} ${words}`.trim(), anchor }]
  return text && !INJECTED.test(text)
    ? [{ type: 'user', text: text.replace(/<\/?pasted_content[^>]*>\n?/g, ''), anchor }]
    : []
}

function resultOf(record: ClaudeRecord, id: string, output: string, isError = false): ChatEvent {
  const decided = record.permissionDecision ?? record.tool_result_meta?.[0]?.permission_decision
  const overwritten = record.toolUseResult ?? record.tool_use_result
  return {
    type: 'tool',
    id,
    output,
    status: decided?.decision === 'reject' ? 'denied' : isError ? 'failed' : 'done',
    diffs: overwritten && [diffOf(overwritten.filePath, overwritten.originalFile, overwritten.content)],
  }
}

/** Translates Claude Code's messages, which have one shape in its stream and in its transcripts. */
export class ClaudeMessages {
  private streaming: string | undefined
  private readonly streamed = new Set<string | undefined>()
  private readonly planCalls = new Map<string, string | undefined>()
  private readonly steps = new Map<string, { text: string; status: string }>()

  constructor(private readonly isReplay = false) {}

  read(payload: unknown): ChatEvent[] {
    const record = recordSchema.safeParse(payload).data
    // A subagent's own messages are summed up by the result of the tool that started it.
    if (
      !record ||
      record.parent_tool_use_id ||
      record.isSidechain ||
      record.isMeta ||
      record.isCompactSummary
    )
      return []
    const { type, event, message, uuid, attachment } = record
    // A message that joined a turn between two of its tool calls.
    if (attachment?.type === 'queued_command' && attachment.commandMode === 'prompt' && this.isReplay)
      return saidByUser(textOf(attachment.prompt), attachment.source_uuid)
    if (event?.type === 'message_start') this.streaming = event.message?.id
    const delta = event?.delta?.text ?? event?.delta?.thinking
    if (delta) {
      this.streamed.add(this.streaming)
      const kind = event?.delta?.text ? 'assistant' : 'reasoning'
      return [{ type: 'text', kind, id: `${this.streaming} ${event?.index}`, text: delta }]
    }
    // An API error also comes as the turn's result.
    if (!message || (record.error && !this.isReplay)) return []
    const blocks =
      typeof message.content === 'string'
        ? [blockSchema.parse({ type: 'text', text: message.content })]
        : message.content
    if (type === 'user' && this.isReplay && blocks.every((block) => block.type === 'image'))
      return saidByUser(textOf(blocks), uuid)
    if (type === 'user') return blocks.flatMap((block) => this.fromUser(record, block))
    if (type !== 'assistant') return []

    const contextTokens = Object.values(message.usage ?? {}).reduce(
      (sum: number, count: number | undefined) => sum + (count ?? 0),
      0,
    )
    return [
      ...blocks.flatMap((block, index): ChatEvent[] => {
        if (block.type === 'tool_use') return this.fromToolUse(block)
        const text = block.text ?? block.thinking
        if (!text || this.streamed.has(message.id)) return []
        return [
          {
            type: 'text',
            kind: block.text ? 'assistant' : 'reasoning',
            id: `${uuid} ${index}`,
            text,
            isWhole: true,
          },
        ]
      }),
      ...(contextTokens > 0 ? [{ type: 'usage', usage: { contextTokens } } as const] : []),
    ]
  }

  private plan(steps: Iterable<{ text: string; status: string }>): ChatEvent[] {
    return [
      {
        type: 'plan',
        steps: Array.from(steps, ({ text, status }) => ({ text, status: stepStatus(status) })),
      },
    ]
  }

  private fromToolUse({ id = '', name = 'Tool', input }: z.infer<typeof blockSchema>): ChatEvent[] {
    if (name === 'AskUserQuestion') return [{ type: 'tool', id, status: 'running', title: 'Ask a question' }]
    const todos = name === 'TodoWrite' && todosSchema.safeParse(input).data?.todos
    const step = /^Task(Create|Update)$/.test(name) && stepSchema.safeParse(input).data
    if (!todos && !step) return [{ type: 'tool', id, status: 'running', ...actionOf(name, input) }]
    // A new step gets its number with the tool's result.
    this.planCalls.set(id, step && name === 'TaskCreate' ? step.subject : undefined)
    if (todos) return this.plan(todos.map(({ content, status }) => ({ text: content, status })))
    const known = step && this.steps.get(step.taskId ?? '')
    if (!step || !known) return []
    if (step.status === 'deleted') this.steps.delete(step.taskId ?? '')
    Object.assign(known, { text: step.subject ?? known.text, status: step.status ?? known.status })
    return this.plan(this.steps.values())
  }

  private fromUser(
    record: ClaudeRecord,
    { type, text = '', tool_use_id: id = '', content, is_error: isError }: z.infer<typeof blockSchema>,
  ): ChatEvent[] {
    if (type === 'text') return this.isReplay ? saidByUser(text, record.uuid) : []
    if (type !== 'tool_result') return []
    const output = textOf(content)
    if (!this.planCalls.has(id)) return [resultOf(record, id, output, isError)]
    const [subject, number] = [this.planCalls.get(id), /#(\d+)/.exec(output)?.[1]]
    this.planCalls.delete(id)
    if (!subject || !number) return []
    this.steps.set(number, { text: subject, status: 'pending' })
    return this.plan(this.steps.values())
  }
}
