import type { Environment } from '../../processes/environment'

/** How to start one ACP agent, and where it differs from the others. */
export interface AcpAgent {
  args: string[]
  env?: Environment
  /** Muster's name for each of its modes that has one. */
  modes?: Record<string, string>
  /** The name that its `--model` flag has for a model that it lists. */
  modelName?(id: string): string
  /** `args` hold the model, so one that it does not list takes a new process. */
  takesModelAtStart?: boolean
  /** Its command that compacts, if that is not `compact`. */
  compactCommand?: string
  /** Where it reports tokens, if not as each turn's own in the answer to a prompt. */
  usage?: 'since-start' | 'in-chunks'
  /** Matches text that the agent adds when it replays a conversation, and that is not shown. */
  replayNoise?: RegExp
  /** Matches a notice of its own that it words as a reply. */
  spokenNotice?: RegExp
  /** For an agent that words a failure as a reply: what that looks like, and the failure if the turn had one. */
  spokenFailure?: { pattern: RegExp; confirm(sessionId: string): Promise<string | undefined> }
}
