/** A failure with output. The task's agent could mend a `conflict` or a `check`. */
export class Setback extends Error {
  constructor(
    readonly failure: 'conflict' | 'check' | 'other',
    message: string,
    readonly output: string,
  ) {
    super(message)
  }
}
