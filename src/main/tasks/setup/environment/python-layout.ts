import { existsSync, lstatSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import type { Processes } from '../../../processes/processes'

const TIMEOUT_MS = 120_000

/**
 * direnv's `layout python` makes an environment where it runs, which was the user's folder. A worktree needs an
 * empty one too, or its `pip install` would go into the system's.
 */
export async function repeatPythonLayout(
  processes: Processes,
  [users, own]: [string, string],
  place: { cwd: string; owner?: string; signal?: AbortSignal },
): Promise<void> {
  if (users === own || !own.includes(`${sep}.direnv${sep}`) || existsSync(own)) return
  if (lstatSync(dirname(own), { throwIfNoEntry: false })?.isSymbolicLink())
    throw new Error(`${dirname(own)} is a link, so no Python environment was made there.`)
  const python = join(users, process.platform === 'win32' ? 'Scripts' : 'bin', 'python')
  const { code, stdout, stderr } = await processes.run({
    ...place,
    label: 'direnv',
    command: [python, '-I', '-m', 'venv', own],
    timeoutMs: TIMEOUT_MS,
  })
  if (code === 0) return writeFileSync(join(own, '.gitignore'), '*\n')
  rmSync(own, { recursive: true, force: true })
  throw new Error(`${own} could not be made. ${stderr.toString() || stdout.toString()}`)
}
