export type ErrorKind =
  | 'invalid'
  | 'not_found'
  | 'busy'
  | 'too_large'
  | 'untrusted'
  | 'conflict'
  | 'unsupported'
  | 'failed'

/** The failures that have a known next step. `changed`: the files are no longer those that a review showed. */
export type FailureCause =
  | 'identity'
  | 'signing'
  | 'ownership'
  | 'bare'
  | 'filter'
  | 'offline'
  | 'lock'
  | 'hook'
  | 'changed'

/** Beside `kind` in an error's `data`. */
export interface ErrorDetails {
  cause?: FailureCause
  /** What git or a hook printed, as plain text. */
  output?: string
}

/** A refusal or failure with a sentence for people and a kind for programs. */
export class MusterError extends Error {
  constructor(
    readonly kind: ErrorKind,
    message: string,
    readonly details: ErrorDetails = {},
  ) {
    super(message)
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

export const detailsOf = (error: unknown): ErrorDetails => (error instanceof MusterError ? error.details : {})

/** What was printed, unless the message already says it all. */
export function furtherOutput(error: unknown): string | undefined {
  const { output } = detailsOf(error)
  const isSaid = (line: string): boolean =>
    messageOf(error).includes(line.replace(/^(fatal|error): /, '').trim())
  return output?.split('\n').every(isSaid) ? undefined : output
}

/** A task's warning is one line, with whatever was printed on the lines after it. */
export const asWarning = (sentence: string, error: unknown): string =>
  [sentence, furtherOutput(error) ?? []].flat().join('\n')

export function partsOfWarning(warning: string): { sentence: string; output: string } {
  const [sentence = '', ...printed] = warning.split('\n')
  return { sentence, output: printed.join('\n') }
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): unknown {
  return error instanceof Error && 'code' in error ? error.code : undefined
}
