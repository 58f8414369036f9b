import { statSync } from 'node:fs'
import { win32 } from 'node:path'

/** What Windows can start. PATHEXT also names scripts, which only Explorer's associations open. */
const EXTENSIONS = ['.com', '.exe', '.bat', '.cmd']

export const variableOf = (env: NodeJS.ProcessEnv, name: string): string | undefined =>
  Object.entries(env).findLast(([key]) => key.toUpperCase() === name)?.[1]

export function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false
  } catch {
    // The alias of an app from the Store can be started, but not followed.
    return /\\WindowsApps\\[^\\]+\.exe$/i.test(path)
  }
}

/** A bare name is looked for on the PATH alone. Windows itself would try the current folder first. */
export function findProgram(
  name: string,
  env: NodeJS.ProcessEnv,
  cwd: string,
  exists = isFile,
): string | undefined {
  const places = /[\\/]/.test(name)
    ? [win32.resolve(cwd, name)]
    : (variableOf(env, 'PATH') ?? '')
        .split(';')
        .map((folder) => folder.replaceAll('"', ''))
        .filter((folder) => /^([a-z]:[\\/]|\\\\)/i.test(folder))
        .map((folder) => win32.join(folder, name))
  const endings = EXTENSIONS.includes(win32.extname(name).toLowerCase()) ? [''] : EXTENSIONS
  return places.flatMap((place) => endings.map((ending) => place + ending)).find((path) => exists(path))
}
