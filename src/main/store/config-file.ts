import { readFileSync, statSync } from 'node:fs'
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js'
import { applyEdits, createScanner, modify, parse, printParseErrorCode } from 'jsonc-parser'
import type { ParseError } from 'jsonc-parser'
import { z } from 'zod'
import { MusterError, messageOf } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import { formatBytes } from '@shared/text'
import { replaceFile } from './files'
import { issueText } from './issue-text'

type Fields = Record<string, unknown>

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split(/\r\n|\r|\n/).length

/** Reads a hand-written file in UTF-8, or in the encoding that its byte order mark names. An absent file is empty. */
export function readConfigText(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats) return ''
  if (!stats.isFile()) throw new MusterError('invalid', `${path} is not a regular file.`)
  if (stats.size > LIMITS.configFileBytes) {
    throw new MusterError('too_large', `${path} is larger than ${formatBytes(LIMITS.configFileBytes)}.`)
  }
  const text = legacyHookDecode(readFileSync(path))
  // Wrongly decoded text would be run as a command, or saved over the original.
  const garbledAt = text.search(/[\0\ufffd]/)
  if (garbledAt < 0) return text
  throw new MusterError(
    'invalid',
    `${path}, line ${lineAt(text, garbledAt)}: not UTF-8 text. Save it as UTF-8.`,
  )
}

function refuseDeepNesting(text: string, path: string): void {
  // The parser recurses, so the depth is checked first, on its tokens.
  const scanner = createScanner(text, true)
  let depth = 0
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const character = text.charAt(scanner.getTokenOffset())
    if ('{['.includes(character)) depth++
    if ('}]'.includes(character)) depth = Math.max(0, depth - 1)
    if (depth > LIMITS.configDepth) {
      throw new MusterError('too_large', `${path} nests deeper than ${LIMITS.configDepth} levels.`)
    }
  }
}

function parseFields(text: string, path: string): Fields {
  refuseDeepNesting(text, path)
  const errors: ParseError[] = []
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {}
  const [first] = errors
  if (first) {
    const reason = printParseErrorCode(first.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase()
    throw new MusterError('invalid', `${path}, line ${lineAt(text, first.offset)}: ${reason}.`)
  }
  if (!isFields(value)) throw new MusterError('invalid', `${path} must hold one object, in { }.`)
  return value
}

/** Twice the longest list that is allowed. */
const MOST_SIFTED = 200

const folded = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '')
const spelledLike = (written: string, known: string[]): string =>
  known.find((name) => folded(name) === folded(written)) ?? written

/** Respells keys and choices that differ from the schema's only by letter case or separators, and quoted numbers. */
function respell(value: unknown, schema: unknown): unknown {
  if (schema instanceof z.ZodDefault || schema instanceof z.ZodOptional)
    return respell(value, schema.unwrap())
  if (schema instanceof z.ZodEnum && typeof value === 'string')
    return spelledLike(value, schema.options.map(String))
  if (schema instanceof z.ZodNumber && typeof value === 'string' && /^\s*\d+\s*$/.test(value))
    return Number(value)
  if (schema instanceof z.ZodArray && Array.isArray(value))
    return value.map((item) => respell(item, schema.element))
  if (!isFields(value)) return value
  const entries = Object.entries(value).map(([written, item]) => {
    if (schema instanceof z.ZodRecord) return [written, respell(item, schema.valueType)]
    if (!(schema instanceof z.ZodObject)) return [written, item]
    const key = spelledLike(written, Object.keys(schema.shape))
    return [key, respell(item, schema.shape[key])]
  })
  return Object.fromEntries(entries)
}

export function describeIssue({ issues: [issue] }: z.ZodError, within: PropertyKey[] = []): string {
  const where = [...within, ...(issue?.path ?? [])].map(String).join('.')
  const what = issue ? issueText(issue) : 'invalid'
  return where ? `${where}: ${what}` : what
}

function problemWith(schema: z.ZodObject, key: string, value: unknown): string | undefined {
  if (!Object.hasOwn(schema.shape, key)) return `${key}: no such setting`
  const { error } = (schema.shape[key] as z.ZodType).safeParse(value)
  const [issue] = error?.issues ?? []
  return issue && `${[key, ...issue.path].map(String).join('.')}: ${issueText(issue)}`
}

/** The entries of a list of objects stand by themselves, so a bad one can be left out alone. */
function sift(
  schema: z.ZodObject,
  key: string,
  value: unknown,
): { kept: unknown; bad: unknown[]; problems: string[] } {
  const field: unknown = Object.hasOwn(schema.shape, key) && schema.shape[key]
  const list = field instanceof z.ZodDefault && field.unwrap()
  const isSiftable = list instanceof z.ZodArray && list.element instanceof z.ZodObject
  if (!isSiftable || !Array.isArray(value) || value.length > MOST_SIFTED)
    return { kept: value, bad: [], problems: [] }
  const [kept, bad, problems]: [unknown[], unknown[], string[]] = [[], [], []]
  for (const [index, entry] of value.entries()) {
    const problem = problemWith(schema, key, [...kept, entry])
    if (problem) problems.push(problem.replace(/^\w+(\.\d+)?/, `${key}.${index}`))
    ;(problem ? bad : kept).push(entry)
  }
  return { kept, bad, problems }
}

/** Parses JSON with comments. A bad value costs only its own key, or its own entry of a list of objects; bad syntax throws. */
export function parseConfig<Schema extends z.ZodObject>(
  text: string,
  path: string,
  schema: Schema,
): { config: z.infer<Schema>; problems: string[] } {
  const accepted: Fields = {}
  const problems: string[] = []
  for (const [key, value] of Object.entries(respell(parseFields(text, path), schema) as Fields)) {
    if (key === '$schema' || value === null) continue
    const { kept, problems: ofEntries } = sift(schema, key, value)
    const problem = problemWith(schema, key, kept)
    problems.push(...(problem ? [problem] : ofEntries).map((one) => `${path}: ${one}.`))
    if (!problem) accepted[key] = kept
  }
  return { config: schema.parse(accepted), problems }
}

/** Sets keys in place, keeping comments and layout; `null` removes one. Returns the new text. */
export function editConfig(path: string, schema: z.ZodObject, values: Fields, newFileMode?: number): string {
  let text = readConfigText(path)
  const written = parseFields(text, path)
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
  const formattingOptions = {
    insertSpaces: !indent.includes('\t'),
    tabSize: indent.length,
    insertFinalNewline: true,
  }
  for (const [key, value] of Object.entries(values)) {
    const problem = problemWith(schema, key, value ?? undefined)
    if (problem) throw new MusterError('invalid', `${problem}.`)
    const name = spelledLike(key, Object.keys(written))
    // The caller has never seen the bad entries, which stay for the user to mend.
    const { bad } = sift(schema, key, respell(written[name], schema.shape[key]))
    const whole = Array.isArray(value) ? [...(value as unknown[]), ...bad] : (value ?? undefined)
    text = applyEdits(text, modify(text, [name], whole, { formattingOptions }))
  }
  text ||= '{}\n'
  try {
    replaceFile(path, text, newFileMode)
  } catch (error) {
    throw new MusterError('failed', `Could not save ${path}: ${messageOf(error)}`)
  }
  return text
}
