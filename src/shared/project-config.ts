import { z } from 'zod'
import { text } from './fields'

export const MOST_CONFIG_ITEMS = 100

const oneOrMore = (length: number): z.ZodType<string | string[]> =>
  z.union([text(length), z.array(text(length)).max(MOST_CONFIG_ITEMS)], 'expected text, or a list of texts')

const listOf = (pattern: RegExp, expected: string): z.ZodType<string | string[]> =>
  oneOrMore(1000).superRefine((value, context) => {
    const wrong = [value].flat().find((item) => !pattern.test(item))
    if (wrong !== undefined) context.addIssue({ code: 'custom', message: `"${wrong}" is not ${expected}` })
  })

/** A repository's `muster.json`. */
export const projectConfigSchema = z.object({
  copy: oneOrMore(1000).optional(),
  setup: oneOrMore(10_000).optional(),
  run: oneOrMore(10_000).optional(),
  check: oneOrMore(10_000).optional(),
  beforeTurn: oneOrMore(10_000).optional(),
  /** All that a sandboxed task can reach. */
  sandboxHosts: listOf(
    /^(localhost|(\*\.)?[a-z\d-]+(\.[a-z\d-]+)+)(:[1-9]\d{0,4})?$/i,
    'a host, such as example.com or *.example.com',
  ).optional(),
  /** Keys that a sandboxed task may read after all. */
  sandboxReads: listOf(
    /^(~?\/.+|\$\w+)$/,
    'a path, such as ~/.npmrc, or a variable, such as $NPM_TOKEN',
  ).optional(),
  /** The profile or agent that takes over unattended work at a usage limit. */
  fallback: text(200).optional(),
})
export type ProjectConfig = z.infer<typeof projectConfigSchema>

export const suggestionSchema = z.object({
  values: projectConfigSchema,
  /** What could not be read, or was left out. */
  problems: z.array(z.string()),
})
export type Suggestion = z.infer<typeof suggestionSchema>

export const projectConfigFileSchema = z.object({
  path: z.string(),
  /** In the project's folder, or in Muster's own. Nothing while there is no file. */
  kept: z.enum(['shared', 'private']).optional(),
  config: projectConfigSchema,
  problems: z.array(z.string()),
  /** Names the file's exact text. */
  digest: z.string(),
  isTrusted: z.boolean(),
})
export type ProjectConfigFile = z.infer<typeof projectConfigFileSchema>
