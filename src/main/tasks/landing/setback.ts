import { plural } from '@shared/text'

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

export function conflictIn(base: string | null, paths: string[]): Setback {
  const where = paths.length === 1 ? paths[0] : plural(paths.length, 'file')
  return new Setback(
    'conflict',
    `There is a conflict with ${base} in ${where}.`,
    paths.slice(0, 100).join('\n'),
  )
}
