import { createHash } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { root, run } from './run.mjs'

/** Installs a folder's npm packages unless they already match its lock file. */
export async function ensurePackages(folder = '.') {
  const cwd = join(root, folder)
  const stamp = join(cwd, 'node_modules', '.installed-lock')
  const wanted = createHash('sha256')
    .update(readFileSync(join(cwd, 'package-lock.json')))
    .digest('hex')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return

  console.log(`Installing packages in ${cwd}`)
  await run(['npm', 'ci', '--include=dev', '--loglevel=error'], { cwd, shell: process.platform === 'win32' })
  writeFileSync(stamp, wanted)
}
