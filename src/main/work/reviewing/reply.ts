// Reads a reviewer's reply. Models stray from the form that was asked for, and nothing that they say may be lost.
import { parse } from 'jsonc-parser'
import type { ParseError } from 'jsonc-parser'
import type { Finding } from '@shared/findings'
import { fieldsOf, stringOf } from '../../providers/transcript'
import type { Json } from '../../providers/transcript'

export interface Claim extends Pick<Finding, 'text' | 'path' | 'line' | 'severity'> {
  isRemoved?: boolean
}

export interface Verdict {
  claims: Claim[]
  summary: string
  isInForm: boolean
}

interface Block {
  start: number
  end: number
  value: Json
}

const SEVERITIES = ['high', 'medium', 'low'] as const
const WORDS = new Set(['text', 'summary', 'title', 'body', 'message', 'comment', 'description'])
/** Each try can read to the end of the reply. */
const MOST_TRIES = 200

/** Where the object that opens at `start` closes. */
function endOfObject(text: string, start: number): number | undefined {
  let [depth, isQuoted] = [0, false]
  for (let at = start; at < text.length; at++) {
    const character = text[at]
    if (isQuoted && character === '\\') at++
    else if (character === '"') isQuoted = !isQuoted
    else if (!isQuoted && character === '{') depth++
    else if (!isQuoted && character === '}' && --depth === 0) return at + 1
  }
  return undefined
}

function parsed(text: string): Json | undefined {
  const errors: ParseError[] = []
  try {
    const value: unknown = parse(text, errors, { allowTrailingComma: true })
    return errors.length === 0 ? fieldsOf(value) : undefined
  } catch {
    // Nested too deeply.
    return undefined
  }
}

function blocksIn(text: string): Block[] {
  const blocks: Block[] = []
  const opening = /\{\s*"/g
  for (let tries = 0, found; tries < MOST_TRIES && (found = opening.exec(text)); tries++) {
    const end = endOfObject(text, found.index)
    const value = end === undefined ? undefined : parsed(text.slice(found.index, end))
    if (!end || !Array.isArray(value?.findings)) continue
    blocks.push({ start: found.index, end, value })
    opening.lastIndex = end
  }
  return blocks
}

const asText = (value: unknown): string => (stringOf(value) ?? JSON.stringify(value)).trim()

/** Fields that were not asked for keep their names. */
const wordsOf = (fields: Json): string[] =>
  Object.entries(fields).flatMap(([name, value]) => {
    const text = value === undefined || value === null ? '' : asText(value)
    return text ? [WORDS.has(name) ? text : `${name}: ${text}`] : []
  })

function claimOf(item: unknown): Claim {
  if (typeof item !== 'object' || item === null || Array.isArray(item)) return { text: asText(item) }
  const { removed, ...fields } = item as Json
  const pathName = fields.path === undefined ? 'file' : 'path'
  const path = stringOf(fields[pathName])?.trim() || undefined
  // A range counts from its first line.
  const line = Number(/^\d{1,9}(?!\d)/.exec(asText(fields.line ?? ''))?.[0]) || undefined
  const severity = SEVERITIES.find((name) => name === stringOf(fields.severity)?.toLowerCase())
  if (path) fields[pathName] = undefined
  if (path && line) fields.line = undefined
  if (severity) fields.severity = undefined
  const text = wordsOf(fields).join('\n\n') || 'The reviewer gave no reason.'
  return { text, path, line: path ? line : undefined, severity, isRemoved: removed === true }
}

/** `messages` are all that it said, in order. Those before its verdict are remarks on the way. */
export function readReply(messages: string[]): Verdict {
  for (const [index, message] of [...messages.entries()].reverse()) {
    const blocks = blocksIn(message)
    if (blocks.length === 0) continue
    const prose = [0, ...blocks.map(({ end }) => end)].map((from, at) =>
      message
        .slice(from, blocks[at]?.start)
        .replace(/^\s*```(?=\s|$)/, '')
        .trimEnd()
        .replace(/```(json\w?)?$/i, '')
        .trim(),
    )
    const besides = blocks.flatMap(({ value }) => wordsOf({ ...value, findings: undefined }))
    return {
      claims: blocks
        .flatMap(({ value }) => (value.findings as unknown[]).map(claimOf))
        .filter(({ text }) => text),
      summary: [...besides, ...prose, ...messages.slice(index + 1)].filter(Boolean).join('\n\n'),
      isInForm: true,
    }
  }
  return { claims: [{ text: messages.join('\n\n') }], summary: '', isInForm: false }
}
