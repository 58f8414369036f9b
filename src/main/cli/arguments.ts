import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js'
import { InvalidArgumentError } from 'commander'
import { LIMITS } from '@shared/limits'
import { stateSchema } from '@shared/model'
import type { State } from '@shared/model'
import { formatBytes } from '@shared/text'
import { CliError } from './exit'

const UNITS: Record<string, number> = { '': 1, s: 1, m: 60, h: 3600 }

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

/** The words of a prompt, or standard input for a lone `-`. */
export async function promptFrom(words: string[]): Promise<string> {
  if (words.join(' ') !== '-') return words.join(' ')
  const chunks: Buffer[] = []
  let length = 0
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    length += chunk.length
    if (length > LIMITS.laterPromptBytes)
      throw new CliError('usage', `A prompt may be ${formatBytes(LIMITS.laterPromptBytes)} at most.`)
    chunks.push(chunk)
  }
  // Windows PowerShell saves text as UTF-16, with a byte order mark.
  return legacyHookDecode(Buffer.concat(chunks))
}
