import { existsSync, readFileSync } from 'node:fs'
import { delimiter, isAbsolute, resolve, win32 } from 'node:path'
import which from 'which'
import { MusterError } from '@shared/errors'
import type { Environment } from './environment'

/** The full path of a program, as a shell in `cwd` with this environment would find it. */
export async function findExecutable(
  name: string,
  env: Environment,
  cwd: string,
): Promise<string | undefined> {
  const command = /[\\/]/.test(name) ? resolve(cwd, name) : name
  // A relative entry would let a repository supply its own "git".
  const path = (env.PATH ?? '').split(delimiter).filter(isAbsolute).join(delimiter) || '/usr/bin'
  return (await which(command, { path, pathExt: env.PATHEXT, nothrow: true })) ?? undefined
}

const disk = { read: (path: string): string => readFileSync(path, 'utf8'), exists: existsSync }

/**
 * On Windows, npm installs a command as a batch file, and cmd.exe would run parts of a prompt as commands.
 * This returns the program behind the batch file.
 */
export function bypassBatchFile(command: readonly string[], files = disk): string[] {
  const [file = '', ...args] = command
  if (!/\.(cmd|bat)$/i.test(file)) return [...command]
  const folder = win32.dirname(file)
  const target = /"%~?dp0%?\\([^"]+)"\s+%\*/.exec(files.read(file))?.[1]
  if (!target) {
    if (!args.some((arg) => /[\r\n"%&<>^|!]/.test(arg))) return [...command]
    throw new MusterError(
      'unsupported',
      `${file} is a batch file, which cannot be given this text safely. Name the program that it starts.`,
    )
  }
  const program = win32.join(folder, target)
  if (/\.exe$/i.test(program)) return [program, ...args]
  const bundledNode = win32.join(folder, 'node.exe')
  return [files.exists(bundledNode) ? bundledNode : 'node.exe', program, ...args]
}
