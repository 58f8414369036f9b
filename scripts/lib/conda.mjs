import { delimiter, join } from 'node:path'
import { root, succeeds } from './run.mjs'

/** A program from the PATH, or else from conda-forge into `node_modules/.cache`. */
export function findProgram(name, mayInstall, packageName = name) {
  const prefix = join(root, 'node_modules', '.cache', name)
  const own = join(prefix, 'bin', name)
  const onPath = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name))
  const found = [...onPath, own].find((command) => succeeds(command, ['--version']))
  if (found || !mayInstall) return found
  return succeeds('micromamba', ['create', '-y', '-p', prefix, '-c', 'conda-forge', packageName])
    ? own
    : undefined
}
