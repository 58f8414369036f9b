import type { Capability } from '@shared/chat'
import type { Unsubscribe } from '@shared/emitter'
import type { Outcome, ProviderContext, ProviderInfo } from '@shared/model'
import type { Permissions } from '@shared/settings'
import type { Companion } from '../processes/companion'
import type { Environment } from '../processes/environment'
import type { Ask } from './asking'
import type { BaseRequest } from './base-request'
import type { ChatSupport } from './chat'
import type { InputBox } from './input-box'
import type { Installation } from './installation'
import type { AgentSignal, Reading } from './signals'
import type { TranscriptFormat } from './transcript'

export interface LaunchRequest extends BaseRequest {
  hookUrl: string
  ask: Ask
  /** Starts a second process of the same executable, which lasts as long as the pane. */
  startCompanion(args: string[], env: Environment): Companion
}

export interface Launch {
  /** Started in place of the provider's own. */
  executable?: string
  args: string[]
  env?: Environment
  /** Its title also shows work while it starts up, and a hook will announce the first real turn. */
  titleSpinsAtStart?: boolean
  /** Its prompt hook waits for the turn's preparation, and takes what that adds. */
  preparesInHook?: boolean
  /** Set when the conversation's id is known at launch. */
  conversationId?: string
  /** Asked after each turn: the conversation that it went to, if that is not the `known` one. */
  identify?: (turnStartedAt: number, known: string | undefined) => string | undefined
  /** Appears on screen once a resumed conversation has loaded. A prompt sent earlier would start a new one. */
  showsWhenLoaded?: RegExp
  /** The prompt only lands in its input box, and still has to be submitted. */
  prefillsPrompt?: boolean
  /** A screen at its start that only repeats what this launch asks for, and that Enter acknowledges. */
  startNotice?: RegExp
  /** Listens to a channel of the agent's own, from its start until it has exited. */
  follow?(report: (signal: AgentSignal) => void): Unsubscribe
}

export interface ProbeRequest extends Pick<LaunchRequest, 'installation' | 'cwd' | 'env'> {
  /** Otherwise nothing that `cwd` holds may run. */
  isTrusted: boolean
}

/** A pattern for the screen's text that shows a dialog. */
export interface ScreenRule {
  /** A `startupMenu` counts only until the agent first reports. */
  means: 'dialog' | 'startupMenu'
  pattern: RegExp
  label: string
}

export interface StatusQuery {
  /** The agent's processes, its root first. */
  pids: number[]
  env: Environment
  /** A status file older than this was left by an earlier process. */
  notBefore: number
  /** The conversation that it is known to have had last. */
  conversationId?: string
}

/** Turns one launch's hook calls into signals. */
export interface HookReader {
  read(payload: unknown): void
  close: Unsubscribe
}

/** What Muster knows about one CLI. */
export interface Provider {
  id: string
  name: string
  kind: ProviderInfo['kind']
  /** The name of its executable. */
  command?: string
  install?: string
  signIn?: string
  /** The oldest release that the tests run. Nothing is done for older ones. */
  oldestTested?: string
  isUntested?: boolean
  /** An entry with its id in the user's `agents` takes its place, as it does a preset's. */
  isReplaceable?: boolean
  takesNoPrompt?: boolean
  /** In a terminal, it runs a first prompt that is one of its commands. */
  startsWithCommands?: boolean
  /** The first OSC 7501 record of a turn has the id of its conversation. */
  namesConversationInRecords?: boolean
  /** No signal is expected of it, so none is waited for. */
  isSilent?: boolean
  /** It is part of Muster, and is not offered as a choice. */
  isBundled?: boolean
  /** The flags for each permission mode that it has. */
  permissions?: Partial<Record<Permissions, string[]>>
  /** The oldest release whose sandbox is known to hold. It takes `sandboxed` among its `permissions`. */
  oldestSandboxed?: string
  /** What it needs, beyond their mention in its first prompt, to be shown these files. */
  imageFlags?(paths: string[]): string[]
  /** Variables that it sets for its children, which would make a new agent take itself for a subagent. */
  markers?: string[]
  /** The tools with which it sets itself timers, which last only as long as its process. */
  timerTools?: string[]
  /** Sent one after the other. */
  interruptKeys: string[]
  /** The outcome to assume when a hook announced a turn's start and none announces its end. */
  silentEnd?: Outcome
  screen: ScreenRule[]
  readTitle?(title: string, launch?: Pick<BaseRequest, 'cwd' | 'env'>): Reading | null
  /** Whether its input box holds anything, from a screen without its dim text. Nothing, if no box is in view. */
  readInput?(screen: string): InputBox
  readStatus?(query: StatusQuery): AgentSignal[]
  readHooks?(report: (signal: AgentSignal) => void): HookReader
  /** The answer to a hook call that asks for the user's decision. The call is held until then. */
  answerHook?(payload: unknown, ask: Ask, signal: AbortSignal): Promise<object | undefined> | undefined
  /** What can be changed in terminal mode: `compact` by its `/compact` command, and the rest by a new launch. */
  terminalCapabilities?: Capability[]
  chat?: ChatSupport
  /** How a chat is started that can only read. Without `permissions`, it gets the strictest mode that it turns out to have. */
  readOnly?: {
    /** They follow the user's own. The request's `cwd` is Muster's, and may be written to. */
    args?: (request: BaseRequest) => string[]
    env?: (env: Environment) => Environment
    permissions?: Permissions
  }
  transcripts?: TranscriptFormat
  /** Rejects with the reason when there is no answer. */
  probe?(request: ProbeRequest): Promise<ProviderContext>
  /** A change to one of these makes a probe's answer stale. */
  configFiles?(env: Environment, cwd: string): string[]
  /** Learns ahead of time what `launch` will need. */
  warmUp?(installation: Installation): Promise<unknown>
  launch(request: LaunchRequest): Promise<Launch>
}

export const ESCAPE_KEY = '\x1b'
export const CTRL_C = '\x03'

/** `[name, value]`, or nothing without a value. */
export const option = (name: string, value: string | undefined): string[] => (value ? [name, value] : [])

/** `[name=value]`, which holds even for a value that starts with a dash. */
export const joinedOption = (name: string, value: string | undefined): string[] =>
  value ? [`${name}=${value}`] : []

/** Text as a plain argument. A space in front keeps it from being read as an option or a file. */
export const asOperand = (text: string | undefined): string[] => (text ? [text.replace(/^[-@]/, ' $&')] : [])

/** Stands for the id with an agent that can only continue a folder's most recent conversation. */
export const LATEST_CONVERSATION = 'latest'
