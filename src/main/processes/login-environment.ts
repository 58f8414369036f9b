import { randomUUID } from 'node:crypto'
import { homedir, userInfo } from 'node:os'
import { basename, join } from 'node:path'
import { messageOf } from '@shared/errors'
import { isFolder } from '../store/files'
import { scrub, withoutMarkers } from './environment'
import type { Environment } from './environment'
import { run } from './run'
import type { Trees } from './trees'

const DEFAULT_TIMEOUT_MS = 10_000

export interface LoginEnvironment {
  env: Environment
  problem?: string
}

export function loginShell(env: NodeJS.ProcessEnv, platform: NodeJS.Platform): string {
  if (platform === 'win32') return 'powershell.exe'
  try {
    return env.SHELL || userInfo().shell || '/bin/sh'
  } catch {
    // A container's user may have no passwd entry.
    return '/bin/sh'
  }
}

function shellFlags(shell: string): string[] {
  if (/^t?csh$/.test(basename(shell))) return ['-ic']
  return basename(shell).startsWith('pwsh') ? ['-Login', '-Command'] : ['-i', '-l', '-c']
}

async function askShell(trees: Trees, shell: string, env: Environment): Promise<Environment> {
  const timeoutMs = Number(env.MUSTER_SHELL_TIMEOUT_MS) || DEFAULT_TIMEOUT_MS
  // Random marks keep the result apart from whatever the rc files print.
  const mark = randomUUID()
  const result = await run(trees, {
    label: 'login-shell',
    command: [shell, ...shellFlags(shell), `/bin/sh -c 'printf ${mark}; /usr/bin/env -0; printf ${mark}'`],
    cwd: isFolder(homedir()) ? homedir() : '/',
    env: { ...env, MUSTER_RESOLVING_ENVIRONMENT: '1' },
    timeoutMs,
    maxBytes: 8_000_000,
    keepDescendants: true,
    // An interactive shell ignores SIGTERM, so waiting for it gains nothing.
    grace: { askMs: 0, termMs: 200, killMs: 1500 },
  })
  if (result.ended === 'timeout')
    throw new Error(`its start-up files did not finish within ${timeoutMs / 1000} s`)
  const listing = result.stdout.toString().split(mark)[1]
  if (!listing) throw new Error('it ended before printing its environment')
  return Object.fromEntries(
    Array.from(listing.matchAll(/([^=\0]+)=([^\0]*)/g), ([, name = '', value = '']) => [name, value]),
  )
}

/**
 * A worktree's paths are longer than the project's, and Git for Windows stops at 260 characters. An agent's git
 * needs this as much as Muster's, or it would take such files for deleted.
 */
function withLongPaths(env: Environment): Environment {
  const count = Number(env.GIT_CONFIG_COUNT) || 0
  return {
    ...env,
    GIT_CONFIG_COUNT: String(count + 1),
    [`GIT_CONFIG_KEY_${count}`]: 'core.longpaths',
    [`GIT_CONFIG_VALUE_${count}`]: 'true',
  }
}

const folders = (path = ''): string[] => path.split(':').filter(Boolean)

/** What the user's own terminal would have, since a desktop launch lacks their PATH. */
export async function resolveLoginEnvironment(
  trees: Trees,
  agentMarkers: readonly string[],
  startedFromTerminal: boolean,
): Promise<LoginEnvironment> {
  const { platform } = trees.system
  const inherited = scrub(process.env, agentMarkers, platform)
  if (platform === 'win32') return { env: withLongPaths(inherited) }
  if (startedFromTerminal) return { env: inherited }

  const shell = loginShell(inherited, platform)
  try {
    const env = withoutMarkers(await askShell(trees, shell, inherited), agentMarkers)
    // Some profiles reset PATH, which must not lose folders that were given to Muster on purpose.
    const given = folders(inherited.PATH).filter((folder) => !folders(env.PATH).includes(folder))
    return { env: { ...env, PATH: [...given, ...folders(env.PATH)].join(':') } }
  } catch (error) {
    const own = ['.local/bin', '.npm-global/bin', '.bun/bin', '.cargo/bin'].map((folder) =>
      join(homedir(), folder),
    )
    const usual = [
      ...folders(inherited.PATH),
      ...own,
      '/opt/homebrew/bin',
      '/usr/local/bin',
      '/usr/bin',
      '/bin',
    ]
    return {
      env: { ...inherited, PATH: [...new Set(usual)].join(':') },
      problem: `Could not read the environment of ${shell}: ${messageOf(error).replace(/\.$/, '')}. Programs are looked for in the usual folders only. Start-up files can skip slow work when MUSTER_RESOLVING_ENVIRONMENT is set.`,
    }
  }
}
