/** A failure that the task's agent could mend. */
export class Setback extends Error {
  constructor(
    readonly failure: 'conflict' | 'check',
    message: string,
    readonly output: string,
  ) {
    super(message)
  }
}
