import { realpathSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { oneLine } from '@shared/text'
import type { Environment } from '../processes/environment'
import type { Processes } from '../processes/processes'
import { findVersion } from '@shared/version'

const ASK_TIMEOUT_MS = 20_000

export type OwnFiles = Pick<Installation, 'hookCommand' | 'hookEnvironment' | 'scripts'>

/** One installed copy of a CLI. */
export interface Installation {
  executable: string
  processes: Processes
  /** Runs it to its end, bounded in time and size, and returns what it printed. */
  ask(args: string[]): Promise<string>
  /** Computes a fact once for this copy. A failure is not remembered. */
  remember<Value>(key: string, compute: () => Promise<Value>): Promise<Value>
  version(): Promise<string>
  /** A shell command that posts its input to the address in `MUSTER_HOOK_URL`. The same for every launch. */
  hookCommand: string
  /** What that command needs, on top of the agent's environment. */
  hookEnvironment?: (env: Environment) => Environment
  /** The folder of Muster's own built scripts. */
  scripts: string
}

/** Changes when an update replaces the executable or points its link elsewhere. */
export function fingerprint(executable: string): string {
  const { size, mtimeMs, ctimeMs } = statSync(executable)
  return [realpathSync(executable), size, mtimeMs, ctimeMs].join()
}

export function createInstallation(executable: string, processes: Processes, own: OwnFiles): Installation {
  const facts = new Map<string, Promise<unknown>>()

  function remember<Value>(key: string, compute: () => Promise<Value>): Promise<Value> {
    const known = facts.get(key) as Promise<Value> | undefined
    if (known) return known
    const fact = compute()
    facts.set(key, fact)
    fact.catch(() => facts.delete(key))
    return fact
  }

  async function ask(args: string[]): Promise<string> {
    const result = await processes.run({
      label: 'probe',
      command: [executable, ...args],
      cwd: homedir(),
      timeoutMs: ASK_TIMEOUT_MS,
    })
    const command = `"${[executable, ...args].join(' ')}"`
    if (result.ended === 'timeout')
      throw new Error(`${command} did not finish within ${ASK_TIMEOUT_MS / 1000} s.`)
    if (result.code !== 0) {
      throw new Error(
        `${command} failed: ${oneLine(result.stderr.toString(), 300).replace(/\.$/, '') || `exit ${result.code ?? result.signal}`}.`,
      )
    }
    return result.stdout.toString() || result.stderr.toString()
  }

  async function askVersion(): Promise<string> {
    const version = findVersion(await ask(['--version']))
    if (!version) throw new Error(`${executable} did not print a version.`)
    return version
  }

  return { executable, processes, ...own, ask, remember, version: () => remember('version', askVersion) }
}
