import { join } from 'node:path'
import { findProgram } from './conda.mjs'
import { run } from './run.mjs'

export async function checkWorkflow(mayInstall) {
  const actionlint = findProgram('actionlint', mayInstall)
  if (actionlint) return run([actionlint, join('.github', 'workflows', 'ci.yml')])
  const remedy = mayInstall ? 'and micromamba could not install it' : '"npm run test:full" installs it'
  console.log(`Skipped the check of the workflow: actionlint is not on the PATH (${remedy}).`)
}
