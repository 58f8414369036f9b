import { createReadStream } from 'node:fs'
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js'
import { InvalidArgumentError } from 'commander'
import { codeOf, messageOf } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import { stateSchema } from '@shared/model'
import type { State } from '@shared/model'
import { formatBytes } from '@shared/text'
import { CliError } from './exit'

const UNITS: Record<string, number> = { '': 1, s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 }
const UNREADABLE: Record<string, string> = { ENOENT: 'does not exist', EISDIR: 'is a folder' }

/** Reads `90`, `90s`, `15m` or `2h`. */
export const secondsUpTo =
  (most: number, least = 0) =>
  (text: string): number => {
    const [, amount, unit = ''] = /^(\d*\.?\d+)([smh]?)$/.exec(text.trim().toLowerCase()) ?? []
    const seconds = Number(amount) * (UNITS[unit] ?? 1)
    if (seconds >= least && seconds <= most) return seconds
    throw new InvalidArgumentError(
      `Give a number of seconds ${least > 0 ? 'above 0 and' : 'from 0'} up to ${most}.`,
    )
  }

export function parseCount(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text)
  throw new InvalidArgumentError('Give a whole number.')
}

export function parseStates(text: string): State[] {
  const states = stateSchema.array().safeParse(text.toLowerCase().split(/\s*,\s*/)).data
  if (states) return states
  throw new InvalidArgumentError(`Choose from ${stateSchema.options.join(', ')}.`)
}

const AGO = /^(\d*\.?\d+) ?([smhdw])$/
const MOMENT = /^(\d{4}-\d\d-\d\d)(?:[ t](\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:z|[+-]\d\d:\d\d)?))?$/

/** Reads `12h`, or a date with the year first, since 01/02 is a different day to different people. It is local time unless it says otherwise. */
export function parseSince(text: string, now = Date.now()): number {
  const given = text.trim().toLowerCase()
  const [, amount, unit = ''] = AGO.exec(given) ?? []
  if (amount) return Math.max(0, now - Number(amount) * (UNITS[unit] ?? 1) * 1000)
  const [, day = '', time = '00:00'] = MOMENT.exec(given) ?? []
  const at = Date.parse(`${day}T${time.toUpperCase()}`)
  // The parser takes 31 February for a day in March.
  if (!day || Number.isNaN(at) || !new Date(day).toISOString().startsWith(day))
    throw new InvalidArgumentError(
      'Give a span such as 90m, 12h or 2d, or a date such as 2030-01-31 or "2030-01-31 18:00".',
    )
  if (at > now) throw new InvalidArgumentError('That is in the future.')
  return Math.max(0, at)
}

/** `-` is standard input. `what` names the text in a refusal. */
export async function textOfFile(file: string, what: string): Promise<string> {
  const chunks: Buffer[] = []
  let length = 0
  try {
    for await (const chunk of (file === '-'
      ? process.stdin
      : createReadStream(file)) as AsyncIterable<Buffer>) {
      length += chunk.length
      if (length > LIMITS.laterPromptBytes) break
      chunks.push(chunk)
    }
  } catch (error) {
    const why = UNREADABLE[String(codeOf(error))] ?? `cannot be read: ${messageOf(error)}`
    throw new CliError('usage', `${file} ${why}.`)
  }
  if (length > LIMITS.laterPromptBytes)
    throw new CliError('usage', `${what} may be ${formatBytes(LIMITS.laterPromptBytes)} at most.`)
  // Windows PowerShell saves text as UTF-16, with a byte order mark.
  return legacyHookDecode(Buffer.concat(chunks))
}

/** The words of a prompt, or standard input for a lone `-`. */
export const promptFrom = async (words: string[]): Promise<string> =>
  words.join(' ') === '-' ? textOfFile('-', 'A prompt') : words.join(' ')
