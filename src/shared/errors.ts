export type ErrorKind =
  | 'invalid'
  | 'not_found'
  | 'busy'
  | 'too_large'
  | 'untrusted'
  | 'conflict'
  | 'unsupported'
  | 'failed'

/** A refusal or failure with a sentence for people and a kind for programs. */
export class MusterError extends Error {
  constructor(
    readonly kind: ErrorKind,
    message: string,
  ) {
    super(message)
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): unknown {
  return error instanceof Error && 'code' in error ? error.code : undefined
}
