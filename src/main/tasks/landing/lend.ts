import * as fs from 'node:fs'
import { foldersOf, within } from '../../git/raw-path'
import type { RawPath } from '../../git/raw-path'
import { childrenOf, obstacleTo } from '../files/moves'
import type { Scratch } from './scratch'

const MOST_LENT = 10_000

/**
 * Hooks need what is installed in the task, such as `node_modules`, and get links to its ignored files. A folder is
 * lent piece by piece, so that a hook which empties it, as `npm ci` does, removes only the links.
 */
export function lend({ source, path }: Scratch, ignored: RawPath[]): RawPath[] {
  const isFolder = (entry: RawPath): boolean =>
    fs.statSync(within(source, entry), { throwIfNoEntry: false })?.isDirectory() ?? false
  const pieces = ignored.flatMap((entry) => (isFolder(entry) ? childrenOf(source, entry) : [entry]))
  const outermost = pieces.sort((a, b) => foldersOf(a).length - foldersOf(b).length).slice(0, MOST_LENT)
  return outermost.filter((entry) => {
    if (obstacleTo(path, entry, new Set())) return false
    try {
      fs.mkdirSync(within(path, foldersOf(entry).at(-1) ?? ''), { recursive: true })
      const [from, to] = [within(source, entry), within(path, entry)]
      // On Windows a link to a file takes a privilege that users lack.
      if (process.platform !== 'win32') fs.symlinkSync(from, to)
      else if (isFolder(entry)) fs.symlinkSync(String(from), String(to), 'junction')
      else fs.copyFileSync(from, to, fs.constants.COPYFILE_EXCL)
      return true
    } catch {
      // A hook that misses it says so.
      return false
    }
  })
}
