import type { z } from 'zod'

const KINDS: Record<string, string> = {
  number: 'a number',
  int: 'a whole number',
  string: 'a text',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object, in { }',
}
const UNITS: Record<string, string> = { string: ' characters', array: ' entries' }

/** What is wrong with a value that a person wrote, in their words and not the parser's. */
export function issueText(issue: z.core.$ZodIssue): string {
  const bound = (side: string, limit: number | bigint, origin: string): string =>
    `must ${origin in UNITS ? 'have' : 'be'} at ${side} ${limit.toLocaleString('en')}${UNITS[origin] ?? ''}`
  if (issue.code === 'too_big') return bound('most', issue.maximum, issue.origin)
  if (issue.code === 'too_small')
    return issue.origin in UNITS && issue.minimum === 1
      ? 'must not be empty'
      : bound('least', issue.minimum, issue.origin)
  if (issue.code === 'invalid_type') return `must be ${KINDS[issue.expected] ?? issue.expected}`
  if (issue.code === 'invalid_value') return `must be one of ${issue.values.map(String).join(', ')}`
  if (issue.code === 'unrecognized_keys') return `has no key "${issue.keys.join('", "')}"`
  return issue.message
}
