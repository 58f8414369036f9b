import { rmSync } from 'node:fs'
import { expect } from 'vitest'
import which from 'which'
import { TestEngine } from './engine'
import type { World } from './world'

/**
 * Runs `operation` again and again, killing the engine one step later each time, until it gets through.
 * A step is the moment before or after a git command. `check` gets a new engine after each attempt.
 */
export async function killAtEveryStep(
  world: World,
  operation: (engine: TestEngine) => Promise<unknown>,
  check: (engine: TestEngine) => Promise<void>,
  stride = 1,
): Promise<number> {
  const [fuse, lock] = [world.path('fuse'), world.path('fuse.lock')]
  world.script(
    'git',
    `step() { [ -f ${fuse} ] || return 0; (flock 9; n=$(<${fuse}); echo $((n - 1)) > ${fuse}; ((n != 0)) || kill -KILL $PPID) 9>${lock}; }
    step; ${which.sync('git')} "$@"; status=$?; step; exit $status`,
  )
  let engine = await TestEngine.start(world)
  for (let step = 0; ; step += stride) {
    world.write('fuse', String(step))
    const wasKilled = await operation(engine).then(
      () => false,
      ({ message }) => (expect(message).toContain('connection'), true),
    )
    rmSync(fuse)
    if (wasKilled) await engine.exited
    else await engine.stop()
    engine = await TestEngine.start(world)
    await engine.call('tasks.check', {})
    await check(engine)
    if (!wasKilled) return step
  }
}
