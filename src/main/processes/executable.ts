import { delimiter, isAbsolute, resolve } from 'node:path'
import which from 'which'
import type { Environment } from './environment'
import { findProgram } from './windows/find-program'

/** The full path of a program, as a shell in `cwd` with this environment would find it. */
export async function findExecutable(
  name: string,
  env: Environment,
  cwd: string,
): Promise<string | undefined> {
  if (process.platform === 'win32') return findProgram(name, env, cwd)
  const command = /[\\/]/.test(name) ? resolve(cwd, name) : name
  // A relative entry would let a repository supply its own "git".
  const path = (env.PATH ?? '').split(delimiter).filter(isAbsolute).join(delimiter) || '/usr/bin'
  return (await which(command, { path, nothrow: true })) ?? undefined
}
