import { spawn } from 'node:child_process'
import type { EventEmitter } from 'node:events'
import type { Readable, Writable } from 'node:stream'
import { inheritedDescriptorMask } from './descriptors'
import type { Environment } from './environment'
import { spawnWithoutFork } from './spawn-linux'
import { isGraphical } from './windows/graphical'
import { windowsLaunch } from './windows/launch'

export interface Piped extends EventEmitter {
  pid?: number
  stdin: Writable | null
  stdout: Readable | null
  stderr: Readable | null
  exitCode: number | null
  signalCode: string | null
}

/** Starts a program with pipes, and with no terminal that it could prompt on or get a Ctrl-C from. */
export function spawnPiped(command: readonly string[], cwd: string, env: Environment): Piped {
  const quickly = process.platform === 'linux' && spawnWithoutFork(command, cwd, env)
  // Otherwise Node says what is wrong, or runs a script that has no `#!` line.
  if (quickly) return quickly
  if (process.platform !== 'win32') {
    const [file = '', ...args] = command
    return spawn(file, args, {
      cwd,
      env,
      stdio: ['pipe', 'pipe', 'pipe', ...inheritedDescriptorMask()],
      detached: true,
    })
  }
  const launch = windowsLaunch(command, env, cwd)
  return spawn(launch.file, launch.line ? [launch.line] : [], {
    cwd,
    env: launch.env,
    stdio: 'pipe',
    argv0: `"${launch.file}"`,
    windowsVerbatimArguments: true,
    // It keeps a console from showing, but would also hide the window of the user's editor.
    windowsHide: !isGraphical(launch.file),
  })
}
