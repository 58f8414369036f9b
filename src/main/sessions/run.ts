import type { Capability, Lock, Usage } from '@shared/chat'
import type { Exit, Screen, TerminalSize } from '@shared/contract'
import type { Emitter } from '@shared/emitter'
import type { Outcome, StopEvidence } from '@shared/model'
import type { Environment, EnvironmentChanges } from '../processes/environment'
import type { Processes } from '../processes/processes'
import type { Tree } from '../processes/trees'
import type { Catalogue } from '../providers/catalogue'
import type { Change } from '../providers/chat'
import type { Confinement } from '../providers/confinement'
import type { McpServer } from '../providers/base-request'
import type { Provider } from '../providers/provider'
import type { Mirrors } from '../terminals/mirrors'
import type { Terminal } from '../terminals/terminal'
import type { Conversations } from './chat/conversations'
import type { Choices } from './choices'
import type { HookServer } from './hook-server'
import type { LaunchSpec, Program } from './launch-plan'
import type { Guest } from './observer'
import type { Gate } from './task-environment'
import type { Step } from './preparation'
import type { PromptTarget } from './prompt-target'
import type { Requests } from './requests'
import type { EarlyKeys } from './sleep/early-keys'
import type { Status } from './state'
import type { Turns } from './turns'

/** A conversation id ends up in an argument list and in file names. */
export const CONVERSATION_ID = /^\w[\w.-]{0,199}$/

export interface RunServices {
  processes: Processes
  catalogue: Catalogue
  mirrors: Mirrors
  hooks: HookServer
  requests: Requests
  conversations: Conversations
  /** What has to be done before this session's next turn, in order. */
  steps: (sessionId: string) => Step[]
  folderEnvironment: (where: { cwd: string; taskId?: string }) => LaunchSpec['folderEnvironment']
  sandboxes: {
    refuseIfLacking(): Promise<void>
    confine(taskId: string | undefined, env: Environment, own: EnvironmentChanges): Promise<Confinement>
    around(program: Program): Promise<Program>
  }
  /** Rejects if something else is writing to the conversation. */
  refuseIfHeld: (
    sessionId: string,
    provider: Provider,
    conversationId: string,
    home?: string,
  ) => Promise<void>
  mcp: (sessionId: string) => McpServer | undefined
  /** Holds each launch's private files. */
  scratchFolder: string
  /** Holds the conversations of agents that have to be told where to store them. */
  storageFolder: string
  scrollback: () => number
  sleepAfterMinutes: () => number
  /** Nothing, if the conversation has not been stored or cannot be read. */
  toolsUsed: (provider: Provider, conversationId: string, home?: string) => Promise<string[] | undefined>
  version: string
}

export interface RunSpec extends LaunchSpec {
  size: TerminalSize
  /** Gets every status of the run. */
  turns: Turns
  /** Holds the launch back while its task is not ready. */
  gate?: Gate
  /** Called if `start` is about to run a program in a terminal. */
  beforeSpawn?: () => void
  /** It runs a plain command, described by this, and is busy for as long as it lives. */
  job?: string
  /** The screen of the run before, which goes into the scrollback. */
  earlier?: () => Promise<Screen>
  /** What it had while it slept: its screen with its viewers, and what was typed at it. */
  waking?: { terminal?: Terminal; keys: EarlyKeys }
  /** How the last turn of the run before ended, and what the conversation has used. */
  outcome?: Outcome
  usage?: Usage
  /** The session's own, without its profile's. */
  choices: Choices
}

/** One launch of a session, in either mode, from its preparation to the end of its last process. */
export interface Run {
  readonly changed: Emitter
  readonly status: Status
  readonly turns: Turns
  /** It has not been launched, since its task is not ready. */
  readonly isHeld: boolean
  readonly lock: Lock | undefined
  readonly capabilities: Capability[]
  readonly input: PromptTarget
  readonly pid: number | undefined
  readonly tree: Tree | undefined
  readonly conversationId: string | undefined
  readonly exit: Exit | undefined
  readonly stopEvidence: StopEvidence | undefined
  /** Its outcome is still that of the run before. */
  readonly hasOldOutcome: boolean
  /** It was stopped because it broke down, and not by the user. */
  readonly hasFailed?: boolean
  /** Every turn waits for its preparation, also one that the user types. */
  readonly preparesTurns: boolean
  readonly isAsleep?: boolean
  readonly guest?: Guest
  readonly usage?: Usage
  /** The settings as they stand, where the agent itself can change them. */
  readonly choices?: Choices
  /** Either it runs or waits at its gate afterwards, or nothing is left of the attempt. */
  start(): Promise<void>
  interrupt(): Promise<void>
  /** Resolves to false where it takes a new launch. */
  apply(change: Change): Promise<boolean>
  compact(): Promise<void>
  /** Ends the whole tree. A stop without proof can be tried again. */
  stop(): Promise<StopEvidence>
}

export function describeFailure({ code, signal }: Exit): string | undefined {
  if (signal) return `Ended by ${signal}`
  return code ? `Exited with code ${code}` : undefined
}
