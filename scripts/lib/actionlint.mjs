import { join } from 'node:path'
import { root, run, succeeds } from './run.mjs'

function findActionlint(mayInstall) {
  const prefix = join(root, 'node_modules', '.cache', 'actionlint')
  const own = join(prefix, 'bin', 'actionlint')
  const found = ['actionlint', own].find((command) => succeeds(command, ['--version']))
  if (found || !mayInstall) return found
  return succeeds('micromamba', ['create', '-y', '-p', prefix, '-c', 'conda-forge', 'actionlint'])
    ? own
    : undefined
}

export async function checkWorkflow(mayInstall) {
  const actionlint = findActionlint(mayInstall)
  if (actionlint) return run([actionlint, join('.github', 'workflows', 'ci.yml')])
  const remedy = mayInstall ? 'and micromamba could not install it' : '"npm run test:full" installs it'
  console.log(`Skipped the check of the workflow: actionlint is not on the PATH (${remedy}).`)
}
