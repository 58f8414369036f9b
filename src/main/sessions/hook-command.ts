import { randomBytes } from 'node:crypto'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { quotePosix } from '@shared/text'
import type { Environment } from '../processes/environment'
import { variableOf } from '../processes/windows/find-program'
import type { OwnFiles } from '../providers/installation'
import { replaceFile } from '../store/files'

type HookLauncher = Pick<OwnFiles, 'hookCommand' | 'hookEnvironment'>

/**
 * Agents run a hook in cmd.exe, PowerShell or Git Bash, which agree on no way to quote a path. So the command is a
 * bare name on the PATH, and one that no repository can know, since cmd.exe tries the current folder first.
 */
function writeForWindows(runFolder: string, runtime: string, script: string): HookLauncher {
  const folder = join(runFolder, 'hooks')
  const hookCommand = `muster-hook-${randomBytes(8).toString('hex')}.cmd`
  // Paths come by variable, because a batch file is read in the console's code page.
  const lines = [
    '@echo off',
    'setlocal',
    'set NODE_OPTIONS=',
    'set ELECTRON_RUN_AS_NODE=1',
    '"%MUSTER_HOOK_RUNTIME%" "%MUSTER_HOOK_SCRIPT%"',
  ]
  rmSync(folder, { recursive: true, force: true })
  replaceFile(join(folder, hookCommand), `${lines.join('\r\n')}\r\n`)
  const hookEnvironment = (env: Environment): Environment => ({
    // A profile may spell it `Path`, and the last spelling counts.
    [Object.keys(env).findLast((name) => /^path$/i.test(name)) ?? 'PATH']:
      `${variableOf(env, 'PATH') ?? ''};${folder}`,
    MUSTER_HOOK_RUNTIME: runtime,
    MUSTER_HOOK_SCRIPT: script,
  })
  return { hookCommand, hookEnvironment }
}

/** Writes a small script that runs the hook forwarder on the engine's own runtime. */
export function writeHookLauncher(runFolder: string, runtime: string, script: string): HookLauncher {
  if (process.platform === 'win32') return writeForWindows(runFolder, runtime, script)
  const path = join(runFolder, 'hook')
  const content = `#!/bin/sh\nNODE_OPTIONS= ELECTRON_RUN_AS_NODE=1 exec ${quotePosix(runtime)} ${quotePosix(script)}\n`
  replaceFile(path, content, 0o700)
  return { hookCommand: quotePosix(path) }
}
