import type { Outcome } from '@shared/model'

export type Activity = 'idle' | 'busy' | 'waiting'

/** What one source says that an agent is doing. */
export interface Reading {
  activity: Activity
  detail?: string
  outcome?: Outcome
  /** This source cannot tell this activity from waiting for the user. */
  orWaiting?: boolean
}

export type Source = 'protocol' | 'osc7501' | 'status-file' | 'hooks' | 'title'

/** Everything that an agent can tell Muster, whatever the CLI. A null reading withdraws the earlier one. */
export type AgentSignal =
  | { type: 'reading'; source: Source; reading: Reading | null }
  /** An OSC 7501 record with an id: a subagent, or a dialog beside the main state. */
  | { type: 'record'; id: string; reading: Reading | null }
  | { type: 'subagent'; id: string; isRunning: boolean }
  | { type: 'prompted' }
  | { type: 'command-started'; command: string }
  | { type: 'tool-finished' }
  | { type: 'screen'; dialog?: string; startupMenu?: string }
  | { type: 'conversation'; id: string }

export const readingFrom = (source: Source, reading: Reading | null): AgentSignal => ({
  type: 'reading',
  source,
  reading,
})
