import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { basename, join } from 'node:path'
import { folderOf, parseCgroup } from '../../src/main/processes/cgroup-paths'
import { TestEngine } from './engine'
import { until } from './until'
import { readProc } from './world'
import type { World } from './world'

const NOBODY = 65534
/** It may read anything, so that the checkout can lie in a private folder. */
const AS_NOBODY = [
  'setpriv',
  `--reuid=${NOBODY}`,
  `--regid=${NOBODY}`,
  '--clear-groups',
  '--securebits=+no_setuid_fixup',
  '--inh-caps=+dac_read_search',
  '--ambient-caps=+dac_read_search',
]

/** A cgroup made for one test, in which engines are started. */
export class TestCgroup {
  private constructor(
    private readonly world: World,
    readonly folder: string,
  ) {}

  /** Returns the reason if this machine does not allow it. */
  static make(world: World): TestCgroup | string {
    if (process.getuid?.() !== 0) return 'Only root can delegate a cgroup to another user.'
    const own = parseCgroup(readProc('self', 'cgroup'))
    const parent = own && folderOf(own, readProc('self', 'mountinfo'))
    if (!parent) return 'No cgroup2 file system is mounted.'
    const folder = join(parent, basename(world.root))
    try {
      fs.mkdirSync(folder)
    } catch (error) {
      return `A cgroup cannot be made here: ${String(error)}`
    }
    return new TestCgroup(world, folder)
  }

  delegate(): void {
    for (const name of ['', 'cgroup.procs', 'cgroup.threads', 'cgroup.subtree_control'])
      fs.chownSync(join(this.folder, name), NOBODY, NOBODY)
  }

  startEngine(user: 'nobody' | 'root' = 'nobody'): Promise<TestEngine> {
    if (user === 'nobody') execFileSync('chown', ['-hR', `${NOBODY}:${NOBODY}`, this.world.root])
    const entering = ['sh', '-c', 'echo $$ > "$0/cgroup.procs" && exec "$@"', this.folder]
    return TestEngine.start(this.world, [], [...entering, ...(user === 'nobody' ? AS_NOBODY : [])])
  }

  /** Every cgroup below it, the inner ones first. */
  subgroups(folder = this.folder): string[] {
    try {
      return fs
        .readdirSync(folder, { withFileTypes: true })
        .filter((entry) => entry.isDirectory())
        .flatMap(({ name }) => [...this.subgroups(join(folder, name)), join(folder, name)])
    } catch {
      // It was removed meanwhile.
      return []
    }
  }

  async destroy(): Promise<void> {
    await until(() => {
      for (const folder of [...this.subgroups(), this.folder]) {
        try {
          const pids = fs.readFileSync(join(folder, 'cgroup.procs'), 'utf8').split('\n').filter(Boolean)
          for (const pid of pids) process.kill(Number(pid), 'SIGKILL')
          fs.rmdirSync(folder)
        } catch {
          // Its processes are still ending.
        }
      }
      return !fs.existsSync(this.folder)
    })
  }
}
