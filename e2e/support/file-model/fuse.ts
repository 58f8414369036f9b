import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { until } from '../until'
import type { World } from '../world'
import { GIT } from './observer'

/** Holds the engine's git still at a chosen step: the moment before or after a command. */
export class Fuse {
  /** Outside the world, whose disk may be full. */
  private readonly folder = mkdtempSync(join(tmpdir(), 'muster-fuse-'))
  private readonly count = join(this.folder, 'count')
  private readonly held = join(this.folder, 'held')

  constructor(world: World) {
    const { count, held, folder } = this
    const script = `#!/bin/sh
      [ -f ${count} ] || exec ${GIT} "$@"
      step() (
        flock 9; read n < ${count} || exit 0; echo $((n - 1)) 1<> ${count}
        [ "$n" = 0 ] && : > ${held}
        while [ -f ${held} ] && [ -f ${count} ]; do sleep 0.01; done
      ) 9> ${folder}/lock 2> /dev/null
      step; ${GIT} "$@"; status=$?; step; exit $status`
    world.write('bin/git', script, 0o755)
  }

  /** Runs `strike` at that step of `work`, and says whether it got so far. */
  async strikeAt(step: number, work: () => Promise<unknown>, strike: () => unknown): Promise<boolean> {
    rmSync(this.held, { force: true })
    writeFileSync(this.count, `${step}\n`)
    let isOver = false
    const done = work().finally(() => (isOver = true))
    await until(() => isOver || existsSync(this.held))
    const isReached = !isOver
    if (isReached) await strike()
    rmSync(this.count)
    await done
    return isReached
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 10 })
  }
}
