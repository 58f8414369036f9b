import type { EnvironmentChanges } from '../../processes/environment'
import type { Walls } from '../../providers/confinement'
import type { GitPlaces } from './private-git'

export const ORDER_VARIABLE = 'MUSTER_SANDBOX'

/** What the engine tells `sandbox.js`, in that variable. */
export interface Order {
  walls: Walls
  cwd: string
  /** It applies inside only, as it can put the worktree's programs on the PATH. */
  env: EnvironmentChanges
  /** A folder that the sandbox cannot write to, where what it has blocked is noted. */
  reports: string
  /** The arguments are then the name of a git hook, and its own. */
  hook?: GitPlaces
}
