import { setTimeout as delay } from 'node:timers/promises'
import { MusterError } from '@shared/errors'
import { MiB } from '@shared/limits'
import { oneLine } from '@shared/text'
import type { Environment } from '../processes/environment'
import type { Processes } from '../processes/processes'

const DEFAULT_TIMEOUT_MS = 10 * 60_000
const OUTPUT_LIMIT_BYTES = 256 * MiB
/** Another git, often an editor's, holds its lock for a moment. */
const LOCK_RETRY_DELAYS_MS = [100, 300, 1000]
const LOCKED = /\.lock'?: File exists|could not lock config file/

export interface GitOptions {
  /** Exit codes that are answers rather than failures. */
  allow?: number[] | 'any'
  input?: string | Uint8Array
  env?: Environment
  timeoutMs?: number
  /** The task whose processes this git and its hooks and filters are. */
  owner?: string
  signal?: AbortSignal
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

export function reasonIn(stderr: string): string {
  const lines = stderr.split('\n').filter((line) => line.trim() && !line.startsWith('hint:'))
  return oneLine(lines.map((line) => line.replace(/^(fatal|error): /, '')).join(' '), 600)
}

export function createGit(processes: Processes): Git {
  return async (
    cwd,
    args,
    { allow = [], input, env, timeoutMs = DEFAULT_TIMEOUT_MS, owner, signal } = {},
  ) => {
    const executable = await processes.find('git')
    if (!executable)
      throw new MusterError('not_found', 'Git was not found on your PATH. Install git 2.38 or later.')
    const name = `git ${args.find((arg, index) => !arg.startsWith('-') && args[index - 1] !== '-c')}`

    for (let attempt = 0; ; attempt++) {
      signal?.throwIfAborted()
      const result = await processes.run({
        label: 'git',
        owner,
        signal,
        command: [executable, ...args],
        // No optional locks: looking must never get in the way of an agent's own git.
        env: { GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', LANGUAGE: 'en', LC_MESSAGES: 'C', ...env },
        cwd,
        input,
        timeoutMs,
        maxBytes: OUTPUT_LIMIT_BYTES,
        keepDescendants: true,
      })
      if (result.ended === 'cancel') signal?.throwIfAborted()
      if (result.ended === 'timeout')
        throw new MusterError('failed', `${name} did not finish within ${timeoutMs / 1000} s.`)
      if (result.truncated) throw new MusterError('too_large', `${name} printed more than Muster can read.`)

      const { code, stdout } = result
      const stderr = result.stderr.toString()
      if (code !== null && (code === 0 || allow === 'any' || allow.includes(code))) {
        return { code, bytes: stdout, text: stdout.toString().replace(/\r?\n$/, ''), stderr }
      }
      const retryMs = LOCKED.test(stderr) ? LOCK_RETRY_DELAYS_MS[attempt] : undefined
      if (retryMs === undefined) {
        const reason = reasonIn(stderr || stdout.toString()) || `it ended with ${code ?? result.signal}`
        throw new MusterError(LOCKED.test(stderr) ? 'conflict' : 'failed', `${name} failed: ${reason}`)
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
