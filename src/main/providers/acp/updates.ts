import type {
  AvailableCommand,
  SessionConfigOption,
  SessionUpdate,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk'
import type { Action, ChatCommand, ToolStatus } from '@shared/chat'
import { actionOf, diffOf, stepStatus } from '../actions'
import type { ChatEvent } from '../chat'

const STATUSES: Record<string, ToolStatus> = {
  pending: 'running',
  in_progress: 'running',
  completed: 'done',
  failed: 'failed',
}

/** Only the fields that this update names. */
export function actionIn({ title, kind, content, rawInput }: ToolCallUpdate): Partial<Action> {
  const diffs = content?.flatMap((part) =>
    part.type === 'diff' ? diffOf(part.path, part.oldText ?? '', part.newText) : [],
  )
  const { command, input } = actionOf(kind === 'execute' ? 'shell' : '', rawInput)
  // Some agents give a command only as the title.
  const shown = command ?? (kind === 'execute' && !rawInput ? (title ?? undefined) : undefined)
  return {
    title: shown && shown === title ? 'Run a command' : (title ?? undefined),
    command: shown,
    input: diffs?.length || kind === 'edit' || kind === 'execute' || !kind ? undefined : input,
    diffs: diffs?.length ? diffs : undefined,
  }
}

export function choicesOf(
  option: SessionConfigOption | undefined,
): { id: string; name: string }[] | undefined {
  if (option?.type !== 'select') return undefined
  return option.options
    .flatMap((choice) => ('options' in choice ? choice.options : choice))
    .map(({ value, name }) => ({ id: value, name }))
}

export const textIn = ({ content }: ToolCallUpdate): string | undefined =>
  content
    ?.flatMap((part) => (part.type === 'content' && part.content.type === 'text' ? part.content.text : []))
    .join('\n') || undefined

export const commandsOf = (listed: AvailableCommand[]): ChatCommand[] =>
  listed.map(({ name, description, input }) => ({
    name,
    description,
    argumentHint: input?.hint || undefined,
  }))

/** Translates what an ACP agent says of its conversation. A message that goes on after one of `toolCalls` is a new item. */
export function updateEvents(update: SessionUpdate, toolCalls: number): ChatEvent[] {
  switch (update.sessionUpdate) {
    case 'user_message_chunk':
      return update.content.type === 'text' ? [{ type: 'user', text: update.content.text }] : []
    case 'agent_message_chunk':
    case 'agent_thought_chunk': {
      const kind = update.sessionUpdate === 'agent_message_chunk' ? 'assistant' : 'reasoning'
      const text = update.content.type === 'text' ? update.content.text : `[${update.content.type}]`
      const id = update.messageId ? `${update.messageId} ${toolCalls}` : undefined
      return text ? [{ type: 'text', kind, id, text }] : []
    }
    case 'tool_call':
    case 'tool_call_update':
      return [
        {
          type: 'tool',
          id: update.toolCallId,
          ...actionIn(update),
          status: STATUSES[update.status ?? ''],
          output: textIn(update),
        },
      ]
    case 'notice': {
      const text = [update.title, update.description].filter(Boolean).join(': ')
      if (update.severity === 'warning') return [{ type: 'warning', text }]
      return [{ type: 'notice', text, isError: update.severity === 'error' || undefined }]
    }
    case 'compaction_update':
      if (update.status === 'failed')
        return [
          {
            type: 'notice',
            text: `It could not compact: ${update.error ?? 'no reason given'}`,
            isError: true,
          },
        ]
      return update.status === 'completed'
        ? [{ type: 'notice', text: 'The conversation was compacted.' }]
        : []
    case 'plan':
      return [
        {
          type: 'plan',
          steps: update.entries.map(({ content, status }) => ({ text: content, status: stepStatus(status) })),
        },
      ]
    case 'usage_update': {
      const costUsd = update.cost?.currency === 'USD' ? update.cost.amount : undefined
      return [{ type: 'usage', usage: { contextTokens: update.used, contextWindow: update.size, costUsd } }]
    }
    default:
      return []
  }
}
