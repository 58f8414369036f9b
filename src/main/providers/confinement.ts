import { MusterError } from '@shared/errors'
import { isAtLeast } from '@shared/version'
import type { Environment, EnvironmentChanges } from '../processes/environment'
import { isWithin } from '../store/paths'
import type { Installation } from './installation'

/** What a sandbox allows, whichever program enforces it. All paths are absolute, and what is not hidden can be read. */
export interface Walls {
  writable: string[]
  /** Read-only, even within what is writable, or what an agent would open of its own accord. */
  frozen: string[]
  hidden: string[]
  /** Within what is hidden. */
  readable: string[]
  hosts: string[]
  hiddenVariables: string[]
  /** One of `writable`. */
  temp: string
}

/** How an agent is to be held, for one launch. */
export interface Confinement extends Walls {
  /** For its commands, and never for the agent's own process, which is outside the sandbox. */
  env: EnvironmentChanges
  /** Whether a further variable would be among the hidden ones. */
  hides: (name: string) => boolean
  /** Where Muster puts the images that it is shown. */
  images: string
  /** What the model has to know of it. */
  instructions: string
}

/** While it plans, it is still held as it was before. */
export const isSandboxed = ({
  permissions,
  beforePlan,
}: {
  permissions?: string
  beforePlan?: string
}): boolean => (permissions === 'plan' ? beforePlan : permissions) === 'sandboxed'

/** An environment in which nothing is found in, or loaded from, a folder that the sandbox writes to. */
export function keptOutOf({ writable }: Walls, env: Environment): Environment {
  const isSafe = (text: string): boolean => !writable.some((folder) => text.includes(folder))
  const PATH = (env.PATH ?? '')
    .split(':')
    .filter((folder) => folder.startsWith('/') && !writable.some((own) => isWithin(own, folder)))
    .join(':')
  const kept = Object.entries(env).filter(([name, value]) => name.startsWith('MUSTER_') || isSafe(value))
  return { ...Object.fromEntries(kept), PATH }
}

export function refuseWidening(name: string, args: string[], widening: RegExp): void {
  const found = args.find((arg) => widening.test(arg))
  if (found)
    throw new MusterError(
      'unsupported',
      `${name} cannot be sandboxed with ${found.split('=')[0]} among its arguments, which could open the sandbox. Use a profile without it.`,
    )
}

export async function refuseIfTooOld(
  { name, oldestSandboxed = '', install }: { name: string; oldestSandboxed?: string; install?: string },
  installation: Installation,
): Promise<void> {
  const version = await installation.version()
  if (!isAtLeast(version, oldestSandboxed))
    throw new MusterError(
      'unsupported',
      `${name} ${version} cannot be sandboxed. Upgrade it to ${oldestSandboxed} or later: ${install}@latest`,
    )
}
