import { readFileSync } from 'node:fs'
import { win32 } from 'node:path'
import { MusterError } from '@shared/errors'
import type { Environment } from '../environment'
import { COMMAND_LINE_LIMIT, inQuotes, joinCommandLine } from './command-line'
import { findProgram, isFile, variableOf } from './find-program'

const BATCH_LINE_LIMIT = 8191
/** The line on which a shim of npm, pnpm or yarn hands over: a runtime, its flags, and the file beside the shim. */
const HANDOVER = /(?:^|& )[ @]*(?:("%_prog%"|node)((?: +-[\w=-]+)*) +)?"%(?:~dp0|dp0%)\\([^"%]+)" +%\*\s*$/m
/** What no shim does, and would be lost by going around the file. */
const OWN_WORK =
  /\bset (?!"?(?:dp0=|_prog=(?:node"|%dp0%\\node\.exe")|PATHEXT=|NODE_PATH=))|\b(?:call (?!:find_dp0)|cd |pushd )/i

export interface WindowsLaunch {
  /** A full path. */
  file: string
  /** Its arguments, quoted already. */
  line: string
  env: Environment
}

const disk = { read: (path: string): string => readFileSync(path, 'utf8'), exists: isFile }
type Disk = typeof disk

/** Names ignore case there, so of `Path` and `PATH` the later one counts. */
const withOneOfEachName = (env: Environment): Environment =>
  Object.fromEntries(new Map(Object.entries(env).map((entry) => [entry[0].toUpperCase(), entry])).values())

function find(name: string, env: Environment, cwd: string, files: Disk): string {
  const file = findProgram(name, env, cwd, files.exists)
  if (!file) throw new MusterError('not_found', `The program "${name}" was not found.`)
  return file
}

/** The command that a package manager's batch file stands for. */
function behindShim(file: string, env: Environment, cwd: string, files: Disk): string[] | undefined {
  const text = files.read(file)
  const [, runtime, flags = '', target] = HANDOVER.exec(text) ?? []
  if (!target || OWN_WORK.test(text)) return undefined
  const program = win32.join(file, '..', target)
  if (!runtime) return /\.exe$/i.test(program) ? [program] : undefined
  const beside = win32.join(file, '..', 'node.exe')
  const node = files.exists(beside) ? beside : find('node.exe', env, cwd, files)
  return [node, ...flags.split(' ').filter(Boolean), program]
}

function throughCmd(file: string, args: readonly string[], env: Environment): WindowsLaunch {
  // In quotes cmd.exe reads nothing but these, and it has no escape for them.
  if ([file, ...args].some((word) => /[%\r\n]/.test(word)))
    throw new MusterError(
      'unsupported',
      `${file} is a batch file, which cannot be given a "%" or a line break. Name the program that it starts.`,
    )
  const words = args.map((word) => (/^[\w:./\\@+-]+$/.test(word) ? word : inQuotes(word, '""')))
  return {
    file: win32.join(
      variableOf({ ...process.env, ...env }, 'SYSTEMROOT') ?? 'C:\\Windows',
      'System32',
      'cmd.exe',
    ),
    line: `/d /v:off /s /c "${[`"${file}"`, ...words].join(' ')}"`,
    // Or the batch file would run a repository's own `node.exe`.
    env: { ...env, NoDefaultCurrentDirectoryInExePath: '1' },
  }
}

/** How to start a command so that each argument arrives as it is, and no part of one is run. */
export function windowsLaunch(
  [name = '', ...args]: readonly string[],
  given: Environment,
  cwd: string,
  files = disk,
): WindowsLaunch {
  const env = withOneOfEachName(given)
  const found = find(name, env, cwd, files)
  const [file, ...before] = (/\.(cmd|bat)$/i.test(found) ? behindShim(found, env, cwd, files) : [found]) ?? []
  const launch = file
    ? { file, line: joinCommandLine([...before, ...args]), env }
    : throughCmd(found, args, env)
  const limit = file ? COMMAND_LINE_LIMIT : BATCH_LINE_LIMIT
  if (`"${launch.file}" ${launch.line}`.length > limit)
    throw new MusterError(
      'too_large',
      `The arguments of ${found} are too long. Windows allows it ${limit.toLocaleString('en')} characters.`,
    )
  return launch
}
