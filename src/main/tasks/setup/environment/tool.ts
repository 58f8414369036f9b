import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { EnvironmentChanges } from '../../../processes/environment'

export interface Answer {
  passed: boolean
  stdout: string
  /** Its error output, as plain lines. */
  remarks: string[]
}

/** Runs the tool in a folder. `env` goes over the environment that it is to change. */
export type Ask = (cwd: string, args: string[], env?: EnvironmentChanges) => Promise<Answer>

export interface Loaded {
  changes: EnvironmentChanges
  problem?: string
  /** It was read in the checkout itself, so its paths are right as they are. */
  isCheckouts?: boolean
}

/** A program that gives a folder an environment of its own, as the user's shell enters it. */
export interface Tool {
  name: string
  /** It is not run unless one of these is in the folder or above it. */
  files: string[]
  /** `source` is the user's own folder, and `checkout` its counterpart where the work is done. */
  load(
    ask: Ask,
    folders: { source: string; checkout: string; isSandboxed?: boolean },
    isInherited: boolean,
  ): Promise<Loaded>
  /** Set in an environment that it has already changed. */
  marker: string
}

/** The nearest of these files, in a folder or above it. */
export function findUp(folder: string, names: string[]): string | undefined {
  const found = names.map((name) => join(folder, name)).find((path) => existsSync(path))
  return found ?? (dirname(folder) === folder ? undefined : findUp(dirname(folder), names))
}
