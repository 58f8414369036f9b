import { homedir } from 'node:os'
import type { Environment } from '../processes/environment'

/** What an agent with this environment takes for the user's home. On Windows it ignores `HOME`, which Git Bash and many companies set. */
export const userHome = (env: Environment): string =>
  (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir()
