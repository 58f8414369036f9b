import { isUtf8 } from 'node:buffer'
import { TextDecoder, getBOMEncoding } from '@exodus/bytes/encoding-lite.js'
import { windows1252fromString } from '@exodus/bytes/single-byte.js'
import type { Result } from '@shared/contract'
import { MusterError } from '@shared/errors'

export type Form = Pick<Result<'files.read'>, 'encoding' | 'hasBom'>

export const PLAIN: Form = { encoding: 'utf-8', hasBom: false }

const ENCODERS: Record<Form['encoding'], (text: string) => Uint8Array> = {
  'utf-8': (text) => Buffer.from(text),
  'utf-16le': (text) => Buffer.from(text, 'utf16le'),
  'utf-16be': (text) => Buffer.from(text, 'utf16le').swap16(),
  'windows-1252': windows1252fromString,
}

const isInWindows1252 = (character: string): boolean => {
  try {
    return windows1252fromString(character).length > 0
  } catch {
    return false
  }
}

/**
 * Nothing for bytes that are not text. Windows-1252 has a character for every byte, so a file in any other old
 * encoding may look wrong, but is saved as it was.
 */
export function decode(bytes: Uint8Array): (Form & { text: string }) | undefined {
  const marked = getBOMEncoding(bytes)
  const encoding = marked ?? (isUtf8(bytes) ? 'utf-8' : 'windows-1252')
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes)
    return text.includes('\0') ? undefined : { text, encoding, hasBom: marked !== null }
  } catch {
    return undefined
  }
}

export function encode(path: string, text: string, { encoding, hasBom }: Form): Uint8Array {
  if (text.includes('\0') || !text.isWellFormed())
    throw new MusterError(
      'invalid',
      `The text for ${path} holds a NUL or half a character, so it was not saved.`,
    )
  const foreign = encoding === 'windows-1252' && [...new Set(text)].find((one) => !isInWindows1252(one))
  if (foreign) {
    const line = text.slice(0, text.indexOf(foreign)).split('\n').length
    throw new MusterError(
      'invalid',
      `${path} is in Windows-1252, which has no “${foreign}” (line ${line}), so it was not saved.`,
    )
  }
  return ENCODERS[encoding](hasBom ? `\ufeff${text}` : text)
}
