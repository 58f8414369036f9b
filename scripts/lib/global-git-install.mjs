import * as fs from 'node:fs'
import { basename, join } from 'node:path'
import { root, run } from './run.mjs'

/**
 * To prepare a git dependency, npm runs a second install in a temporary clone. Under `--global` that one is
 * global too: it replaces the folder being installed, dependencies and all, with a link to the clone, which
 * is then deleted. This puts the folder back.
 */
export async function undoLinkToClone() {
  const { npm_config_global_prefix: prefix, npm_package_name: name } = process.env
  if (!prefix || !name || !basename(root).startsWith('git-clone')) return
  const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name)
  if (!fs.existsSync(installed) || fs.realpathSync(installed) !== fs.realpathSync(root)) return

  fs.unlinkSync(installed)
  fs.mkdirSync(installed)
  const manifests = ['package.json', 'package-lock.json']
  for (const file of manifests) fs.copyFileSync(join(root, file), join(installed, file))
  await run(['npm', 'ci', '--global=false', '--include=prod', '--omit=dev', '--ignore-scripts'], {
    cwd: installed,
    shell: process.platform === 'win32',
  })
  for (const file of manifests) fs.rmSync(join(installed, file))
}
