// On Windows one folder has many spellings: editors write `c:`, and some agents fold the case or turn the slashes.
import { realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'

/** Whether `path` is `folder` or lies inside it. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path)
  return isAbsolute(folder) && !isAbsolute(way) && way.split(sep)[0] !== '..'
}

function inDiskCase(path: string): string {
  try {
    const real = realpathSync.native(path)
    // Otherwise it leads through a link, and an agent knows the folder by the link's name.
    if (real.toLowerCase() === path.toLowerCase()) return real
  } catch {
    // What holds it may still be there.
  }
  return dirname(path) === path ? path : join(inDiskCase(dirname(path)), basename(path))
}

/** A folder that another program has named, as Muster's own records spell it. */
export const asOnDisk = (path: string): string =>
  process.platform === 'win32' && /^[a-z]:[\\/]/i.test(path) ? inDiskCase(resolve(path)) : path
