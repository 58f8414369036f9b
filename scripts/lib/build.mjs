import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { root, run, tool } from './run.mjs'

export async function build() {
  await run([...tool('electron-vite'), 'build', '--logLevel', 'warn'])
  chmodSync(join(root, 'out', 'main', 'cli.js'), 0o755)
}
