import { createHash } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { root, run } from './run.mjs'

/** Tells the `prepare` script that a build follows anyway. */
export const CALLER_BUILDS = 'MUSTER_CALLER_BUILDS'

/** Installs a folder's npm packages unless they already match its lock file. */
export async function ensurePackages(folder = '.', command = ['ci']) {
  const cwd = join(root, folder)
  const stamp = join(cwd, 'node_modules', '.installed-lock')
  const wanted = createHash('sha256')
    .update(readFileSync(join(cwd, 'package-lock.json')))
    .digest('hex')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return

  console.log(`Installing packages in ${cwd}`)
  await run(['npm', ...command, '--global=false', '--include=dev', '--loglevel=error'], {
    cwd,
    env: { ...process.env, [CALLER_BUILDS]: '1' },
    shell: process.platform === 'win32',
  })
  writeFileSync(stamp, wanted)
}
