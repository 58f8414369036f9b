import type { Input } from 'electron'
import type { TypedKey } from '@shared/desktop'

type Press = Pick<Input, 'key' | 'control' | 'alt' | 'shift' | 'meta'>

/** What a key would do to a prompt, if anything. */
export function typedKeyOf(
  { key, control, alt, shift, meta }: Press,
  platform: string,
): TypedKey | undefined {
  const isMac = platform === 'darwin'
  if ((isMac ? meta : control && !alt) && key.toLowerCase() === 'v') return 'paste'
  // Option types characters on macOS, and Windows reports AltGr as Ctrl+Alt.
  const types = !meta && (isMac ? !control : control === alt)
  if (!types) return undefined
  if (key === 'Backspace') return 'erase'
  if (key === 'Enter') return shift ? { text: '\n' } : 'send'
  return /^.$/u.test(key) ? { text: key } : undefined
}
