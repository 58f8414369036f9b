import { posix, win32 } from 'node:path'
import { MusterError, messageOf } from '@shared/errors'
import { quotePosix } from '@shared/text'
import type { OwnCopy } from '../cli/own-copy'

/** Marks a file as one that Muster may replace. */
const MARK = 'Written by Muster.'

/** An AppImage is mounted somewhere new each time, so the command is found from the running executable. */
const APPIMAGE_LOADER =
  'const cli = path.join(path.dirname(process.execPath), "resources/app/out/main/cli.js"); ' +
  'process.argv.splice(1, 1, cli); import(url.pathToFileURL(cli))'

export interface Entry {
  /** Where the name leads, if it is a symbolic link. */
  linkTo?: string
  /** The start of the file, or nothing for what cannot be read as one. */
  text: string
}

export interface Machine {
  platform: NodeJS.Platform
  home: string
  localAppData?: string
  /** The PATH of the user's terminal. */
  path: string
  execPath: string
  copy: OwnCopy
  inspect: (path: string) => Entry | undefined
  isWritable: (folder: string) => boolean
  writeExecutable: (path: string, content: string) => void
}

const pathsOf = ({ platform }: Machine): typeof posix => (platform === 'win32' ? win32 : posix)
const cliScript = (machine: Machine): string =>
  pathsOf(machine).join(machine.copy.root, 'out', 'main', 'cli.js')

/** A script that runs the command on the app's own runtime, so it needs no Node. */
function commandScript(machine: Machine): string {
  const { platform, execPath, copy } = machine
  if (platform === 'win32') {
    const quote = (word: string): string => `"${word.replaceAll('%', '%%')}"`
    const run = `${quote(execPath)} ${quote(cliScript(machine))} %*`
    // A batch file is read in the console's code page, which is the user's to keep.
    const inUtf8 = [
      `for /f "tokens=2 delims=:." %%p in ('chcp') do set MUSTER_CODE_PAGE=%%p`,
      'chcp 65001 >nul',
      run,
      'set MUSTER_STATUS=%errorlevel%',
      'chcp %MUSTER_CODE_PAGE% >nul',
      'exit /b %MUSTER_STATUS%',
    ]
    const body = /^[ -~]*$/.test(run) ? [run, 'exit /b %errorlevel%'] : inUtf8
    return ['@echo off', `rem ${MARK}`, 'setlocal', 'set ELECTRON_RUN_AS_NODE=1', ...body, ''].join('\r\n')
  }
  // Unless it sees --no-sandbox, an AppImage may put it first, where Node refuses it. The loader drops this one.
  const command = copy.appImage
    ? [copy.appImage, '-e', APPIMAGE_LOADER, '--', '--no-sandbox']
    : [execPath, cliScript(machine)]
  return `#!/bin/sh\n# ${MARK}\nELECTRON_RUN_AS_NODE=1 exec ${command.map(quotePosix).join(' ')} "$@"\n`
}

/** Folders that need no administrator, best first. */
function candidateFolders({ platform, home, localAppData, isWritable }: Machine): [string, ...string[]] {
  // Windows puts this one on every user's PATH.
  if (platform === 'win32')
    return [win32.join(localAppData || win32.join(home, 'AppData', 'Local'), 'Microsoft', 'WindowsApps')]
  const shared = platform === 'darwin' ? ['/opt/homebrew/bin', '/usr/local/bin'].filter(isWritable) : []
  return [posix.join(home, '.local', 'bin'), posix.join(home, 'bin'), ...shared]
}

/** Installs the `muster` command, and returns a sentence for the user. */
export function installCommand(machine: Machine): string {
  const { platform, execPath, inspect } = machine
  if (platform === 'darwin' && /\/AppTranslocation\/|^\/Volumes\/Muster[^/]*\/Muster\.app\//.test(execPath))
    throw new MusterError('unsupported', 'Move Muster to Applications and open it from there first.')

  const paths = pathsOf(machine)
  const commandIn = (folder: string): string =>
    paths.join(folder, platform === 'win32' ? 'muster.cmd' : 'muster')
  const isSame = (a: string, b: string): boolean => paths.relative(a, b) === ''
  const script = commandScript(machine)
  const isThisCopy = (entry?: Entry): boolean =>
    entry?.text === script || entry?.linkTo === cliScript(machine)
  const isReplaceable = (entry: Entry): boolean => entry.linkTo === undefined && entry.text.includes(MARK)

  const onPath = machine.path.split(paths.delimiter).filter((folder) => paths.isAbsolute(folder))
  const found = onPath.map(commandIn).find((path) => inspect(path))
  if (found && isThisCopy(inspect(found))) return `The muster command is already installed, at ${found}.`

  const candidates = candidateFolders(machine)
  const folder = onPath.find((entry) => candidates.some((candidate) => isSame(candidate, entry)))
  const target = commandIn(folder ?? candidates[0])
  const existing = inspect(target)
  if (existing && !isThisCopy(existing) && !isReplaceable(existing)) {
    throw new MusterError(
      'conflict',
      `${target} exists and Muster did not write it. Move it away, then try again.`,
    )
  }
  try {
    if (!isThisCopy(existing)) machine.writeExecutable(target, script)
  } catch (error) {
    throw new MusterError('failed', `Could not write ${target}: ${messageOf(error)}`)
  }

  const installed = `Installed the muster command at ${target}.`
  if (!folder) return `${installed} That folder is not on your PATH: add it, then open a new terminal.`
  const first = onPath.map(commandIn).find((path) => inspect(path)) ?? target
  return isSame(first, target) ? installed : `${installed} ${first} comes before it on your PATH.`
}
