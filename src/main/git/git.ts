import { setTimeout as delay } from 'node:timers/promises'
import { MusterError } from '@shared/errors'
import { MiB } from '@shared/limits'
import type { Environment, EnvironmentChanges } from '../processes/environment'
import type { Processes } from '../processes/processes'
import { HALF_MADE_WORKTREE, LOCKED, MACHINE_FAILED, gitFailure, wholeOutput } from './failure'
import { addressOf } from './places'

const DEFAULT_TIMEOUT_MS = 10 * 60_000
const OUTPUT_LIMIT_BYTES = 256 * MiB
/** Another git, often an editor's, is in the way for a moment. */
const RETRY_DELAYS_MS = [100, 300, 1000]

const USUAL_ENVIRONMENT = {
  // Looking must never get in the way of an agent's own git.
  GIT_OPTIONAL_LOCKS: '0',
  GIT_TERMINAL_PROMPT: '0',
  LANGUAGE: 'en',
  LC_MESSAGES: 'C',
}
/** They change what a path on git's command line means. */
const PATHSPEC_MODES = ['LITERAL', 'GLOB', 'NOGLOB', 'ICASE'].map((mode) => `GIT_${mode}_PATHSPECS`)

export interface GitOptions {
  /** Exit codes that are answers rather than failures. A listed one is none if the disk is full, or the like. */
  allow?: number[] | 'any'
  input?: string | Uint8Array
  env?: Environment
  timeoutMs?: number
  /** The task whose processes this git and its hooks and filters are. */
  owner?: string
  signal?: AbortSignal
  /** Sees what it prints as that comes, on either stream. */
  onOutput?: (chunk: Buffer) => void
  /** Git is left to find the repository, whatever is known of this folder. */
  discovers?: boolean
  /** A program that runs it. */
  through?: string[]
}

export interface GitResult {
  code: number
  bytes: Buffer
  /** Standard output without its last line feed. */
  text: string
  stderr: string
}

/** Runs the user's own git. Any exit code that the caller did not allow throws, with git's reason. */
export type Git = (cwd: string, args: string[], options?: GitOptions) => Promise<GitResult>

/** Git on a private copy of a checkout's index. */
export type IndexGit = (args: string[], options?: GitOptions) => Promise<GitResult>

/** `own` on top of the user's environment. Settings that both give in `GIT_CONFIG_KEY_<n>` add up. */
function fittedTo(users: Environment, own: Environment): EnvironmentChanges {
  const taken = Number(users.GIT_CONFIG_COUNT) || 0
  const entries = Object.entries(own).map(([name, value]) => [
    name.replace(/(?<=^GIT_CONFIG_(KEY|VALUE)_)\d+$/, (index) => String(Number(index) + taken)),
    name === 'GIT_CONFIG_COUNT' ? String(Number(value) + taken) : value,
  ])
  const modes = PATHSPEC_MODES.map((name) => [name, null])
  return Object.fromEntries([...modes, ...entries]) as EnvironmentChanges
}

export function createGit(processes: Processes): Git {
  return async (
    cwd,
    args,
    {
      allow = [],
      input,
      env,
      timeoutMs = DEFAULT_TIMEOUT_MS,
      owner,
      signal,
      discovers,
      onOutput,
      through = [],
    } = {},
  ) => {
    const executable = await processes.find('git')
    if (!executable)
      throw new MusterError('not_found', 'Git was not found on your PATH. Install git 2.38 or later.')
    const name = `git ${args.find((arg, index) => !arg.startsWith('-') && args[index - 1] !== '-c')}`
    const own = { ...USUAL_ENVIRONMENT, ...(!discovers && addressOf(cwd)), ...env }
    const fitted = fittedTo((await processes.environment()).env, own)

    for (let attempt = 0; ; attempt++) {
      signal?.throwIfAborted()
      const result = await processes.run({
        label: 'git',
        owner,
        signal,
        command: [...through, executable, ...args],
        env: fitted,
        cwd,
        input,
        onOutput,
        timeoutMs,
        maxBytes: OUTPUT_LIMIT_BYTES,
        keepDescendants: true,
      })
      if (result.ended === 'cancel') signal?.throwIfAborted()
      if (result.truncated) throw new MusterError('too_large', `${name} printed more than Muster can read.`)

      const { code, stdout } = result
      const stderr = result.stderr.toString()
      if (result.ended === 'timeout')
        throw new MusterError('failed', `${name} did not finish within ${timeoutMs / 1000} s.`, {
          output: wholeOutput(stderr) || undefined,
        })
      if (
        code !== null &&
        (code === 0 || allow === 'any' || (allow.includes(code) && !MACHINE_FAILED.test(stderr)))
      ) {
        return { code, bytes: stdout, text: stdout.toString().replace(/\r?\n$/, ''), stderr }
      }
      const isPassing = LOCKED.test(stderr) || HALF_MADE_WORKTREE.test(stderr)
      const retryMs = isPassing ? RETRY_DELAYS_MS[attempt] : undefined
      if (retryMs === undefined) {
        const printed = stderr || stdout.toString()
        const lead = printed.trim()
          ? `${name} failed`
          : `${name} failed: it ended with ${code ?? result.signal}`
        throw Object.assign(gitFailure(lead, printed), { exitCode: code ?? undefined })
      }
      await delay(retryMs)
    }
  }
}

/** The same git, with some options given once. */
export const withOptions =
  (git: Git, given: GitOptions): Git =>
  (cwd, args, options) =>
    git(cwd, args, { ...given, ...options, env: { ...given.env, ...options?.env } })

/** Splits `-z` output. */
export const fields = ({ text }: GitResult): string[] => text.split('\0').filter(Boolean)
