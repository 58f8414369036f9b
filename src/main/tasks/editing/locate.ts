import { statSync } from 'node:fs'
import { homedir } from 'node:os'
import { isAbsolute, resolve } from 'node:path'
import { findPlace, pathFrom } from './places'

function fileAt(root: string, place: string): string | undefined {
  const real = findPlace(root, place)
  try {
    return real && statSync(real).isFile() ? pathFrom(root, place) : undefined
  } catch {
    return undefined
  }
}

/**
 * The file that a name in a program's output stands for. It may be from the folder that the task works in, from the
 * top, or from a folder that the program went to, which is unknown: then it must be the end of just one path.
 */
export async function locateFile(
  root: string,
  folder: string,
  name: string,
  listing: () => Promise<string[]>,
): Promise<string | null> {
  const written = name.replace(/^~(?=[\\/])/, homedir)
  // As git names the two sides of a diff.
  const ways = [written, written.replace(/^[ab]\//, '')]
  for (const way of new Set(ways.flatMap((one) => [resolve(folder, one), resolve(root, one)]))) {
    const path = fileAt(root, way)
    if (path) return path
  }
  if (isAbsolute(written)) return null
  const ending = `/${written.replaceAll('\\', '/').replace(/^(\.\.?\/)+/, '')}`
  const [only, another] = (await listing()).filter((path) => path.endsWith(ending))
  return (only && !another && fileAt(root, resolve(root, only))) || null
}
