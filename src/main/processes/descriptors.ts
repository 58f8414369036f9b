import { openSync, readdirSync } from 'node:fs'
import { readProc } from './system-linux'

const CLOSE_ON_EXEC = 0o2000000

let devNull: number | undefined

/**
 * Entries for `stdio`, from index 3, that put /dev/null over every descriptor a child would inherit:
 * PTY masters and Chromium's sockets. On macOS and Windows, Node already passes only what is asked for.
 */
export function inheritedDescriptorMask(): (number | 'ignore')[] {
  if (process.platform !== 'linux') return []
  const inherited = readdirSync('/proc/self/fd')
    .map(Number)
    .filter((fd) => {
      const flags = fd > 2 && /^flags:\s*(\d+)/m.exec(readProc(`self/fdinfo/${fd}`))?.[1]
      return flags && (parseInt(flags, 8) & CLOSE_ON_EXEC) === 0
    })
  const cover = (devNull ??= openSync('/dev/null', 'r'))
  const length = Math.max(2, ...inherited) - 2
  return Array.from({ length }, (_, index) => (inherited.includes(index + 3) ? cover : 'ignore'))
}
