import { hash } from 'node:crypto'
import type { Landing } from '@shared/review'

/** What differs between two runs that fail alike: times, durations, process ids, addresses and temporary names. */
const NOISE =
  /\d+(?:[:.]\d+)+|\d+ ?(?:[mµn]?s|m|min|seconds?)\b|\b(?:0x)?(?=[a-f]{0,64}\d)[\da-f]{5,64}\b|(?<=[\\/]te?mp[\\/])[^\s\\/]+/gi

/** The same for two failures that are the same. A conflict is a new one once the task has taken in more of its base. */
export function likenessOf(
  { failure, reason, output = '' }: Pick<Landing, 'failure' | 'reason' | 'output'>,
  fork: string | undefined,
): string {
  // The first line may be cut, and tests that run at once end in any order.
  const lines = output
    .replace(NOISE, '#')
    .split('\n')
    .slice(output.length > 4000 ? -40 : 0)
    .sort()
  return hash('sha256', JSON.stringify([reason, lines, failure === 'conflict' && fork])).slice(0, 16)
}
