import { join } from 'node:path'
import { quotePosix } from '@shared/text'

/** A small script that runs the hook forwarder on the engine's own runtime, and the command that calls it. */
export function hookLauncher(
  folder: string,
  runtime: string,
  script: string,
  platform: NodeJS.Platform,
): { path: string; content: string; command: string } {
  if (platform === 'win32') {
    const path = join(folder, 'hook.cmd')
    const quote = (word: string): string => `"${word.replaceAll('%', '%%')}"`
    const lines = [
      '@echo off',
      'chcp 65001 >nul',
      'set ELECTRON_RUN_AS_NODE=1',
      `${quote(runtime)} ${quote(script)}`,
    ]
    return { path, content: `${lines.join('\r\n')}\r\n`, command: `"${path}"` }
  }
  const path = join(folder, 'hook')
  const content = `#!/bin/sh\nNODE_OPTIONS= ELECTRON_RUN_AS_NODE=1 exec ${quotePosix(runtime)} ${quotePosix(script)}\n`
  return { path, content, command: quotePosix(path) }
}
