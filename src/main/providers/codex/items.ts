import { z } from 'zod'
import type { FileDiff, ToolStatus } from '@shared/chat'
import { actionOf, diffOf, hunksOf, maybe, maybeNumber, maybeText, textOf } from '../actions'
import type { ChatEvent } from '../chat'

const changeSchema = z.object({
  path: z.string(),
  diff: z.string(),
  kind: z.object({ type: z.string(), move_path: maybeText }),
})

/** One that does not hold up the turn, and is answered by a message. */
const questionSchema = z.object({ title: z.string(), options: maybe(z.array(z.string())) })
const questionText = ({ title, options = [] }: z.infer<typeof questionSchema>): string =>
  [title, ...options.map((option) => `- ${option}`)].join('\n')

export const itemSchema = z.object({
  type: z.string(),
  id: z.string(),
  /** Of a user's message: the id that Muster gave it. */
  clientId: maybeText,
  text: maybeText,
  questions: maybe(z.array(questionSchema)),
  summary: maybe(z.array(z.string())),
  content: z.unknown().optional(),
  command: maybeText,
  status: maybeText,
  aggregatedOutput: maybeText,
  exitCode: maybeNumber,
  changes: maybe(z.array(changeSchema)),
  server: maybeText,
  tool: maybeText,
  arguments: z.unknown().optional(),
  result: maybe(z.object({ content: z.unknown() })),
  error: maybe(z.object({ message: z.string() })),
  prompt: maybeText,
  query: maybeText,
  path: maybeText,
})
export type Item = z.infer<typeof itemSchema>

const STATUSES: Record<string, ToolStatus> = {
  inProgress: 'running',
  completed: 'done',
  failed: 'failed',
  declined: 'denied',
}

/** For a file that is added or deleted, `diff` is its content. */
export const diffsOf = ({ changes = [] }: Item): FileDiff[] =>
  changes.map(({ path, diff, kind }) => {
    if (kind.type === 'add') return diffOf(path, '', diff)
    if (kind.type === 'delete') return diffOf(path, diff, '')
    return { path: kind.move_path ? `${path} → ${kind.move_path}` : path, patch: hunksOf(diff) }
  })

/** Translates one item of a Codex thread, as it starts or once it is complete. */
export function itemEvents(item: Item, isComplete: boolean): ChatEvent[] {
  const { id } = item
  const tool = {
    type: 'tool',
    id,
    status: STATUSES[item.status ?? ''] ?? (isComplete ? 'done' : 'running'),
  } as const
  const whole = (kind: 'assistant' | 'reasoning', text: string | undefined): ChatEvent[] =>
    text ? [{ type: 'text', kind, id, text, isWhole: true }] : []
  switch (item.type) {
    case 'agentMessage':
      return whole(
        'assistant',
        [item.text, ...(item.questions ?? []).map(questionText)].filter(Boolean).join('\n\n'),
      )
    case 'plan':
      return whole('assistant', item.text)
    case 'reasoning':
      return whole('reasoning', item.summary?.join('\n\n'))
    case 'commandExecution':
      return [{ ...tool, title: 'Run a command', command: item.command, output: item.aggregatedOutput }]
    case 'fileChange': {
      const diffs = diffsOf(item)
      return [{ ...tool, title: `Edit ${diffs.map(({ path }) => path).join(', ')}`, diffs }]
    }
    case 'mcpToolCall':
    case 'dynamicToolCall': {
      const action = actionOf([item.server, item.tool].filter(Boolean).join('__'), item.arguments)
      return [{ ...tool, ...action, output: item.error?.message ?? textOf(item.result?.content) }]
    }
    case 'collabAgentToolCall':
      return [{ ...tool, title: `Subagent: ${item.tool}`, input: item.prompt }]
    case 'webSearch':
      return [{ ...tool, title: `Search the web for ${item.query}` }]
    case 'imageView':
      return [{ ...tool, title: `View ${item.path}` }]
    case 'contextCompaction':
      return isComplete ? [{ type: 'notice', text: 'The conversation was compacted.' }] : []
    default:
      return []
  }
}
