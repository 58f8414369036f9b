import type { Readable } from 'node:stream'
import type { Environment } from './environment'
import { spawnPiped } from './spawn'
import type { Tree } from './trees'

export interface Companion {
  stdout: Readable
  /** Closes its input, which is what asks it to exit. */
  dismiss(): void
}

/** Starts a second program of a tree, such as the server behind an agent's pane. It is stopped with the tree. */
export function startCompanion(tree: Tree, command: string[], cwd: string, env: Environment): Companion {
  const child = spawnPiped(command, cwd, { ...env, ...tree.env })
  child.stderr?.resume()
  if (child.pid !== undefined) tree.adoptCompanion(child.pid)
  // A failure to start shows as output that ends.
  for (const source of [child, child.stdin]) source?.on('error', () => undefined)
  return { stdout: child.stdout as Readable, dismiss: () => child.stdin?.end() }
}
