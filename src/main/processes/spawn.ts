import { spawn } from 'node:child_process'
import type { ChildProcess } from 'node:child_process'
import { inheritedDescriptorMask } from './descriptors'
import type { Environment } from './environment'
import { isGraphical } from './windows/graphical'
import { windowsLaunch } from './windows/launch'

/** Starts a program with pipes, and with no terminal that it could prompt on or get a Ctrl-C from. */
export function spawnPiped(
  command: readonly string[],
  cwd: string,
  env: Environment,
  stderr: 'pipe' | 'ignore',
): ChildProcess {
  if (process.platform !== 'win32') {
    const [file = '', ...args] = command
    return spawn(file, args, {
      cwd,
      env,
      stdio: ['pipe', 'pipe', stderr, ...inheritedDescriptorMask()],
      detached: true,
    })
  }
  const launch = windowsLaunch(command, env, cwd)
  return spawn(launch.file, launch.line ? [launch.line] : [], {
    cwd,
    env: launch.env,
    stdio: ['pipe', 'pipe', stderr],
    argv0: `"${launch.file}"`,
    windowsVerbatimArguments: true,
    // It keeps a console from showing, but would also hide the window of the user's editor.
    windowsHide: !isGraphical(launch.file),
  })
}
