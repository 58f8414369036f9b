import type { SessionConfigOption, SessionUpdate, ToolCallUpdate } from '@agentclientprotocol/sdk'
import type { Action, ToolStatus } from '@shared/chat'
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

/** Translates what an ACP agent says of its conversation. */
export function updateEvents(update: SessionUpdate): ChatEvent[] {
  switch (update.sessionUpdate) {
    case 'user_message_chunk':
      return update.content.type === 'text' ? [{ type: 'user', text: update.content.text }] : []
    case 'agent_message_chunk':
    case 'agent_thought_chunk': {
      const kind = update.sessionUpdate === 'agent_message_chunk' ? 'assistant' : 'reasoning'
      const text = update.content.type === 'text' ? update.content.text : `[${update.content.type}]`
      return [{ type: 'text', kind, text }]
    }
    case 'tool_call':
    case 'tool_call_update': {
      const texts = update.content?.flatMap((part) =>
        part.type === 'content' && part.content.type === 'text' ? part.content.text : [],
      )
      return [
        {
          type: 'tool',
          id: update.toolCallId,
          ...actionIn(update),
          status: STATUSES[update.status ?? ''],
          output: texts?.join('\n') || undefined,
        },
      ]
    }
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
