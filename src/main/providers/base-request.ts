import type { Environment } from '../processes/environment'
import type { Confinement } from './confinement'
import type { Installation } from './installation'

/** How an agent starts `muster mcp`. */
export interface McpServer {
  command: string
  args: string[]
  env: Environment
}

/** What a launch is given in either mode. */
export interface BaseRequest {
  installation: Installation
  cwd: string
  env: Environment
  prompt?: string
  model?: string
  reasoning?: string
  permissions?: string
  /** While that is `plan`: what it was before. */
  beforePlan?: string
  /** Set when it is to be `sandboxed`. */
  sandbox?: Confinement
  /** Set when the agent may delegate. */
  mcp?: McpServer
  /** The user's own arguments. */
  args: string[]
  /** The conversation to continue. */
  resume?: string
  /** The conversation to start a new one from. */
  fork?: string
  /** Set until a fork has been prompted, for an agent that stores it only then. */
  forkedFrom?: string
  /** The project that `cwd` belongs to, and whether the user has vouched for it. `isUnread`: `cwd` has a stranger's code. */
  project?: { path: string; isTrusted: boolean; isUnread?: boolean }
  /** Writes a private file that lasts as long as the launch, and returns its path. */
  writeFile(name: string, content: string): string
}
