import { homedir } from 'node:os'
import { posix, resolve, win32 } from 'node:path'

/** The data folder: `MUSTER_HOME`, or the platform's usual place. */
export function dataFolder(env: NodeJS.ProcessEnv, platform: NodeJS.Platform, userHome = homedir()): string {
  if (env.MUSTER_HOME) return resolve(expandHome(env.MUSTER_HOME, userHome))
  if (platform === 'win32')
    return win32.join(env.LOCALAPPDATA || win32.join(userHome, 'AppData', 'Local'), 'Muster')
  if (platform === 'darwin') return posix.join(userHome, 'Library', 'Application Support', 'Muster')
  return posix.join(env.XDG_DATA_HOME || posix.join(userHome, '.local', 'share'), 'muster')
}

export function expandHome(path: string, userHome = homedir()): string {
  return path.replace(/^~(?=$|[\\/])/, () => userHome)
}
