import type { Unsubscribe } from '@shared/emitter'
import type { Environment } from '../processes/environment'

/** Why an agent may not start yet. */
export interface Hold {
  detail: string
  needsUser: boolean
}

export const LOADING_ENVIRONMENT: Hold = { detail: 'Loading the folder’s environment', needsUser: false }

export interface Gate {
  hold(): Hold | undefined
  onChange(listener: () => void): Unsubscribe
}

/** What a task gives its sessions. */
export interface TaskEnvironment {
  projectId: string
  project: { path: string; isTrusted: boolean; isUnread?: boolean }
  cwd: string
  env: Environment
  gate: Gate
}
