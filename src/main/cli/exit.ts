import { MusterError } from '@shared/errors'

export const EXIT = {
  failed: 1,
  usage: 2,
  notFound: 3,
  noEngine: 4,
  /** The session ended first, the agent was not seen to take a prompt, or the task cannot start by itself. */
  notReached: 5,
  turnUnfinished: 6,
  notLanded: 7,
  notConfirmed: 8,
  sentToAgent: 9,
  timeout: 124,
} as const

export const EXIT_HELP = `
Exit codes:
  0    done
  1    failed
  2    bad arguments or input
  3    no such session, task, project, agent or request
  4    no engine is running
  5    the session ended first, a prompt was not taken, or the task has not started
  6    the turn failed or was cut off
  7    the task did not land
  8    something would be lost, or a plan made, and that was not confirmed
  9    the update conflicts, and was sent to the agent
  124  timed out`

export class CliError extends Error {
  constructor(
    readonly kind: keyof typeof EXIT,
    message: string,
    /** Printed beside the error under `--json`. */
    readonly data: object = {},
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
