import { MusterError } from '@shared/errors'

export const EXIT = {
  failed: 1,
  usage: 2,
  notFound: 3,
  noEngine: 4,
  /** The session ended first, or the agent was not seen to take a prompt. */
  notReached: 5,
  timeout: 124,
} as const

export const EXIT_HELP = `
Exit codes:
  0    done
  1    failed
  2    bad arguments or input
  3    no such session, task, project or agent
  4    no engine is running
  5    the session ended first, or a prompt was not confirmed
  124  timed out`

export class CliError extends Error {
  constructor(
    readonly kind: keyof typeof EXIT,
    message: string,
  ) {
    super(message)
  }
}

export function exitCodeOf(error: unknown): number {
  if (error instanceof CliError) return EXIT[error.kind]
  if (!(error instanceof MusterError)) return EXIT.failed
  if (error.kind === 'not_found') return EXIT.notFound
  return error.kind === 'invalid' || error.kind === 'too_large' ? EXIT.usage : EXIT.failed
}
