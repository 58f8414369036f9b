// What a provider implements for chat mode. Nothing above this knows one protocol from another.
import type {
  Action,
  Capability,
  ChatCommand,
  ChatOptions,
  Image,
  PlanStep,
  ToolStatus,
  Usage,
} from '@shared/chat'
import type { Outcome } from '@shared/model'
import type { Environment } from '../processes/environment'
import type { Ask } from './asking'
import type { BaseRequest } from './base-request'

/** Everything that a chat agent can say. */
export type ChatEvent =
  /** Without an id, it continues the last item if that is of its kind. */
  | { type: 'text'; kind: 'assistant' | 'reasoning'; id?: string; text: string; isWhole?: boolean }
  /** Adds a tool call, or changes the fields that it names. */
  | ({
      type: 'tool'
      id: string
      status?: ToolStatus
      output?: string
      moreOutput?: string
    } & Partial<Action>)
  | { type: 'plan'; steps: PlanStep[] }
  | { type: 'notice'; text: string; isError?: boolean }
  /** A notice that the agent may repeat at every start or turn. */
  | { type: 'warning'; text: string }
  /** The model now has this message. */
  | { type: 'joined'; messageId: string; anchor?: string }
  /** A command, an answer or the model has changed a setting, which later launches keep. */
  | { type: 'setting'; change: Change }
  /** It is back in the permission mode that it had before it planned, which it knows as `permissions`. */
  | { type: 'left-plan'; permissions?: string }
  /** A command has begun a new conversation. */
  | { type: 'cleared' }
  /** While earlier turns are replayed, or for what an answer to a request has made the user say. */
  | { type: 'user'; text: string; anchor?: string }
  /** With `isIncrement`, its tokens and cost add to the totals. */
  | { type: 'usage'; usage: Usage; isIncrement?: boolean }
  | { type: 'options'; options: Partial<ChatOptions>; capabilities?: Partial<Record<Capability, boolean>> }
  /** The whole list, each time. */
  | { type: 'commands'; commands: ChatCommand[] }
  /** Sent once the agent has stored the conversation, so that it can be resumed. */
  | { type: 'conversation'; id: string }
  /** Also for a turn that the agent starts by itself. */
  | { type: 'turn-started' }
  | { type: 'turn-ended'; outcome: Outcome; detail?: string }
  | { type: 'subagents'; count: number }
  /** What it has left running in the background. */
  | { type: 'jobs'; count: number }

export type Emit = (event: ChatEvent) => void

/** The agent's stdio, as JSON messages. */
export interface Channel {
  send(message: object): void
  onMessage(listener: (message: object) => void): void
  /** Aborts when the agent has gone. */
  ended: AbortSignal
}

export interface ChatRequest extends Omit<BaseRequest, 'prompt'> {
  /** Starts the agent's process, once. */
  open(args: string[], env?: Environment): Promise<Channel>
  emit: Emit
  /** Set when turns have been taken outside chat mode. It gets the stored conversation, before `start` resolves. */
  replay?: Emit
  ask: Ask
  /** A folder for an agent that has to be told where to store conversations. */
  storage: string
  /** Set for a reviewer, on top of what its provider's `readOnly` adds. */
  onlyReads?: boolean
}

export interface Message {
  id: string
  text: string
  images: Image[]
}

/** A message of the user's, as the agent has stored it. */
export interface StoredMessage {
  anchor: string
  text: string
}

/** How a conversation is taken back. The one that it came from stays whole. */
export interface Branching {
  /** Oldest first. */
  messages(): Promise<StoredMessage[]>
  /** Stores a conversation that ends just before this message, and returns its id. Nothing, if it would be empty. */
  branchBefore(anchor: string): Promise<string | undefined>
  /** Why it cannot, if that is so. */
  refusal?(anchor: string): string | undefined
}

export interface Change {
  setting: 'model' | 'reasoning' | 'permissions'
  value: string
}

/** One running chat agent. Muster holds the turn lock, so only `steer` and `interrupt` are called during a turn. */
export interface ChatDriver {
  readonly branching?: Branching
  /** Rejects if the agent refuses it. Otherwise a `turn-ended` follows. */
  prompt(message: Message): Promise<void>
  /** Whether `prompt` would run this text as a command, which takes no added context. */
  isCommand?(text: string): boolean
  /** A message for which no `joined` has come by the end of the turn counts as not sent, and must not run later. */
  steer?(message: Message): Promise<void>
  /** Ends the turn with the commands that it is running. */
  interrupt(): Promise<void>
  /** As `prompt`. */
  compact?(): Promise<void>
  /** Resolves to false where it takes a new process, on the same conversation. */
  apply(change: Change): Promise<boolean>
}

export interface ChatSupport {
  /** A driver may refine these once it knows its agent. */
  capabilities: Capability[]
  /** Permission modes that no flag of its terminal mode gives. */
  onlyPermissions?: string[]
  start(request: ChatRequest): Promise<ChatDriver>
}

/** `/name rest`, as typed. */
export function commandIn(text: string): { name: string; rest: string } | undefined {
  const name = /^\/(\S+)/.exec(text)?.[1]
  return name === undefined ? undefined : { name, rest: text.slice(name.length + 1).trim() }
}
