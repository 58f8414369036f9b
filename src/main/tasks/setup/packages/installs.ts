import { createHash, randomUUID } from 'node:crypto'
import { constants, existsSync, mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs'
import { cp } from 'node:fs/promises'
import { join } from 'node:path'
import { messageOf } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import { withChanges } from '../../../processes/environment'
import type { EnvironmentChanges } from '../../../processes/environment'
import type { Processes } from '../../../processes/processes'
import { removeFolder } from '../../../store/files'
import { KeyedQueue } from '../../keyed-queue'
import { shellScript } from '../shell-script'
import { NPM_LOCKS } from './npm-files'
import { isNpmCi, isPureInstall } from './pure-install'

const INPUTS = ['package.json', '.npmrc', ...NPM_LOCKS]
const MOST_KEPT = 4
const TIMEOUT_MS = 20 * 60_000

export interface Place {
  cwd: string
  env: EnvironmentChanges
  owner: string
  signal: AbortSignal
}

function inputsIn(folder: string): [name: string, content: Buffer][] {
  return INPUTS.filter((name) => existsSync(join(folder, name))).map((name) => {
    const stats = statSync(join(folder, name))
    if (!stats.isFile() || stats.size > LIMITS.messageBytes) throw new Error(`${name} cannot be read.`)
    return [name, readFileSync(join(folder, name))]
  })
}

/**
 * Runs a project's `npm ci` once for each lock file, and gives every worktree a copy. It runs in a folder that has
 * only the files which name the result, and where nobody works, so a copy is never stale. pnpm, bun, uv, cargo and
 * go have such a store of their own.
 */
export class Installs {
  /** The folder of each key, least recently used first. An install that failed has none. */
  private readonly kept = new Map<string, string | undefined>()
  private readonly queue = new KeyedQueue()

  constructor(
    private readonly processes: Processes,
    private readonly folder: string,
    private readonly log: (line: string) => void,
  ) {
    // After a power cut, nothing says that their files are whole.
    if (existsSync(folder)) for (const name of readdirSync(folder)) void this.discard(join(folder, name))
  }

  /** Does what the command would, if it can. Otherwise it leaves nothing, and the command is to be run. */
  async provide(command: string, place: Place): Promise<boolean> {
    const target = join(place.cwd, 'node_modules')
    if (!isNpmCi(command) || existsSync(target)) return false
    try {
      if (!isPureInstall(command, place.cwd, process.platform)) return false
      const key = await this.keyOf(command, place)
      return await this.queue.run(key, () => this.copyFromKept(key, command, place), place.signal)
    } catch (error) {
      await this.discard(target)
      place.signal.throwIfAborted()
      this.log(`No packages could be copied to ${place.cwd}: ${messageOf(error)}`)
      return false
    }
  }

  /** npm's settings name its version, Node's and the system, and include what the environment sets. */
  private async keyOf(command: string, place: Place): Promise<string> {
    const env = withChanges((await this.processes.environment()).env, place.env)
    const program = await this.processes.find('npm', place.cwd, env)
    const script = shellScript(['npm config list --json'], process.platform, { isQuiet: true })
    const settings = await this.run(script, place)
    const hash = createHash('sha256').update(JSON.stringify([command, program, env.NODE_ENV, settings]))
    for (const [name, content] of inputsIn(place.cwd))
      hash.update(`${name} ${content.length}`).update(content)
    return hash.digest('hex')
  }

  private async copyFromKept(key: string, command: string, place: Place): Promise<boolean> {
    const folder = this.kept.has(key) ? this.kept.get(key) : await this.install(key, command, place)
    this.kept.delete(key)
    this.kept.set(key, folder)
    for (const [oldKey, oldFolder] of [...this.kept].slice(0, -MOST_KEPT)) {
      this.kept.delete(oldKey)
      if (oldFolder) void this.queue.run(oldKey, () => this.discard(oldFolder))
    }
    if (folder) await this.clone(join(folder, 'node_modules'), join(place.cwd, 'node_modules'), place)
    return folder !== undefined
  }

  private async install(key: string, command: string, place: Place): Promise<string | undefined> {
    const apart = { ...place, cwd: join(this.folder, randomUUID()) }
    try {
      mkdirSync(apart.cwd, { recursive: true, mode: 0o700 })
      for (const [name, content] of inputsIn(place.cwd)) writeFileSync(join(apart.cwd, name), content)
      // A version manager's shim may choose Node by a file that is not there.
      if ((await this.keyOf(command, apart)) !== key) throw new Error('npm has other settings there.')
      await this.run(shellScript([command], process.platform), apart)
      return apart.cwd
    } catch (error) {
      await this.discard(apart.cwd)
      place.signal.throwIfAborted()
      this.log(`The packages of ${place.cwd} could not be installed apart from it: ${messageOf(error)}`)
      return undefined
    }
  }

  /** Copy-on-write where the disk has it, and never a hard link, through which an edit would reach the original. */
  private async clone(from: string, to: string, place: Place): Promise<void> {
    if (process.platform === 'win32')
      return cp(from, to, { recursive: true, preserveTimestamps: true, mode: constants.COPYFILE_FICLONE })
    // Node's own copy is several times slower, and clones nothing on macOS.
    const [program, cloning] = process.platform === 'darwin' ? ['/bin/cp', '-c'] : ['cp', '--reflink=auto']
    await this.run([program, '-a', cloning, from, to], place)
  }

  private async run(command: string[], place: Place): Promise<string> {
    const spec = { ...place, label: 'packages', command, timeoutMs: TIMEOUT_MS }
    const { code, stdout, stderr } = await this.processes.run(spec)
    if (code !== 0) throw new Error(stderr.toString().slice(-400) || 'It was cut off.')
    return stdout.toString()
  }

  private discard(folder: string): Promise<void> {
    return removeFolder(folder).catch((error: unknown) => this.log(messageOf(error)))
  }
}
