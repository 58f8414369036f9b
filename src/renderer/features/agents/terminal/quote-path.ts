import { quotePosix } from '@shared/text'

/** A dropped file's path as one word for the user's shell. No part of a name can act as a key. */
export function quotePath(path: string, platform: string): string {
  if (platform === 'win32') return /^[\w:\\.-]+$/.test(path) ? path : `'${path.replace(/['‘’‚‛]/g, '$&$&')}'`
  if (!/[\x00-\x1f\x7f]/.test(path)) return quotePosix(path)
  const escaped = path.replace(
    /[\x00-\x1f\x7f'\\]/g,
    (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`,
  )
  return `$'${escaped}'`
}
