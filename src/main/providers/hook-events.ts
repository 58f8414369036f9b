// The hook events that Claude Code defined and Codex adopted. A custom agent may send them too.
import { z } from 'zod'
import type { HookReader } from './provider'
import { readingFrom } from './signals'
import type { AgentSignal, Reading } from './signals'

const optionalText = z.string().optional().catch(undefined)

/** A prompt hook waits for the turn's preparation, which has a shorter deadline of its own. */
export const PROMPT_HOOK_SECONDS = 600

export const hookSchema = z.object({
  hook_event_name: z.string(),
  session_id: optionalText,
  agent_id: optionalText,
  transcript_path: optionalText,
  tool_name: optionalText,
  tool_input: z
    .object({
      command: optionalText,
      file_path: optionalText,
      questions: z
        .array(z.object({ question: z.string() }))
        .optional()
        .catch(undefined),
    })
    .optional()
    .catch(undefined),
  prompt: optionalText,
  error: optionalText,
  last_assistant_message: optionalText,
})
type Hook = z.infer<typeof hookSchema>

function describeTool({ tool_name: name = 'a tool', tool_input: input }: Hook): string {
  const subject = input?.command ?? input?.file_path
  return subject ? `${name}: ${subject}` : name
}

function mainThreadSignals(hook: Hook): AgentSignal[] {
  const says = (reading: Reading): AgentSignal[] => [readingFrom('hooks', reading)]
  const question = hook.tool_input?.questions?.[0]?.question
  const command = hook.tool_input?.command
  switch (hook.hook_event_name) {
    case 'UserPromptSubmit':
      return [{ type: 'prompted' }, ...says({ activity: 'busy' })]
    case 'PreToolUse':
      if (question) return says({ activity: 'waiting', detail: question })
      return [
        ...says({ activity: 'busy', detail: describeTool(hook) }),
        ...(command ? [{ type: 'command-started', command } as const] : []),
      ]
    case 'PermissionRequest':
      return says({ activity: 'waiting', detail: question ?? `Approve ${describeTool(hook)}` })
    case 'PostToolUse':
      return [{ type: 'tool-finished' }]
    case 'Ready':
      return says({ activity: 'idle' })
    case 'Stop':
      return says({ activity: 'idle', outcome: 'done' })
    case 'StopFailure':
      return says({ activity: 'idle', outcome: 'failed', detail: hook.last_assistant_message ?? hook.error })
    case 'Interrupt':
      return says({ activity: 'idle', outcome: 'interrupted' })
    default:
      return []
  }
}

/** The results of background work also come in as prompts, in tags. */
export function isUserPrompt(payload: unknown): boolean {
  const { hook_event_name: event, agent_id: subagent, prompt } = hookSchema.safeParse(payload).data ?? {}
  return event === 'UserPromptSubmit' && !subagent && !prompt?.startsWith('<task-notification>')
}

export function hookSignals(payload: unknown): AgentSignal[] {
  const hook = hookSchema.safeParse(payload).data
  if (!hook) return []
  if (hook.agent_id) {
    // A subagent's own prompts and tools say nothing about the main turn.
    const event = /^Subagent(Start|Stop)$/.exec(hook.hook_event_name)?.[1]
    return event ? [{ type: 'subagent', id: hook.agent_id, isRunning: event === 'Start' }] : []
  }
  return [
    ...(hook.session_id ? [{ type: 'conversation', id: hook.session_id } as const] : []),
    ...mainThreadSignals(hook),
  ]
}

export function readHookEvents(report: (signal: AgentSignal) => void): HookReader {
  return { read: (payload) => hookSignals(payload).forEach(report), close: () => undefined }
}
