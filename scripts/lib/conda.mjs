import { delimiter, join } from 'node:path'
import { root, succeeds } from './run.mjs'

/** A program from the PATH, or else from conda-forge. */
export function findProgram(name, mayInstall, packageName = name) {
  const onPath = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name))
  return (
    onPath.find((command) => succeeds(command, ['--version'])) ?? condaProgram(name, mayInstall, packageName)
  )
}

/** conda-forge's build of a program, installed into `node_modules/.cache`. */
export function condaProgram(name, mayInstall, packageName = name) {
  const prefix = join(root, 'node_modules', '.cache', name)
  const own = join(prefix, 'bin', name)
  if (succeeds(own, ['--version'])) return own
  return mayInstall &&
    succeeds('micromamba', ['create', '-y', '-p', prefix, '-c', 'conda-forge', packageName])
    ? own
    : undefined
}
