import { KiB } from '@shared/limits'
import type { Environment } from '../environment'
import { windows } from './api'

/** The machine's, then the user's, under their predefined handles. */
const KEYS = [
  [-0x7ffffffe, 'SYSTEM\\CurrentControlSet\\Control\\Session Manager\\Environment'],
  [-0x7fffffff, 'Environment'],
] as const
/** Either kind of text, with its variables filled in. */
const TEXT = 0x2

function readPath([root, key]: (typeof KEYS)[number]): string {
  const [value, size] = [Buffer.alloc(64 * KiB), Buffer.alloc(4)]
  size.writeUInt32LE(value.length)
  const status = windows().RegGetValueW(root, key, 'Path', TEXT, null, value, size)
  return status === 0 ? (value.toString('utf16le').split('\0', 1)[0] ?? '') : ''
}

/** An installer adds to the PATH in the registry, which reaches only programs that start later. */
export function withStoredPath(env: Environment): Environment {
  const folders = [env.PATH ?? '', ...KEYS.map(readPath)].flatMap((path) => path.split(';'))
  return { ...env, PATH: [...new Set(folders)].filter(Boolean).join(';') }
}
