import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { hasLocalPackages, ownInstallScripts, packagesWithScripts, readLock, readManifest } from './npm-files'

const NPM_CI =
  /^npm +ci( +--(ignore-scripts|no-audit|no-fund|no-progress|prefer-offline|legacy-peer-deps|silent|quiet|(omit|include)=\w+))*$/

export const isNpmCi = (command = ''): boolean => NPM_CI.test(command)

/** Whether it can do nothing there but unpack what the lock file names. A script may read and write anything. */
export function isPureInstall(command: string, folder: string, platform: string): boolean {
  if (!isNpmCi(command)) return false
  const [manifest, lock] = [readManifest(folder), readLock(folder)]
  if (!lock || hasLocalPackages(manifest, lock)) return false
  if (command.includes('--ignore-scripts')) return true
  const scripts = [...ownInstallScripts(manifest), ...packagesWithScripts(lock, platform)]
  return scripts.length === 0 && !existsSync(join(folder, 'binding.gyp'))
}
