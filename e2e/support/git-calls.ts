import { rmSync } from 'node:fs'
import { setTimeout as observeFor } from 'node:timers/promises'
import which from 'which'
import type { TestEngine } from './engine'
import type { World } from './world'

/** Longer than a file event takes to reach the engine. What it has heard of, `conflicts.list` waits for. */
const QUIET_MS = 300

/** Notes every git that the engine starts from now on. The test's own lack the variable. */
export function noteGitCalls({ world, call }: TestEngine) {
  const note = `[ -n "$GIT_OPTIONAL_LOCKS" ] && echo "\${*//$'\\n'/ }" >> ${world.path('git-calls')}`
  if (!world.read('bin/git')) world.script('git', `${note}; exec ${which.sync('git')} "$@"`)
  const calls = () => world.read('git-calls').split('\n').filter(Boolean)

  async function atRest(projectId: string): Promise<void> {
    for (let count = -1; count !== calls().length;) {
      count = calls().length
      await observeFor(QUIET_MS)
      await call('conflicts.list', { projectId })
    }
  }

  /** The arguments of each call that `act` leads to, until the project is at rest again. */
  async function callsOf(projectId: string, act: () => unknown): Promise<string[]> {
    await atRest(projectId)
    const before = calls().length
    await act()
    await atRest(projectId)
    return calls().slice(before)
  }
  return { atRest, callsOf }
}

/** While it is closed, no measuring of a task can end. */
export function gateMeasuring(world: World) {
  const waiting = `while [[ "$*" = *autoRefreshIndex*--numstat* && -e ${world.path('gate')} ]]; do echo held > ${world.path('held')}; sleep 0.05; done`
  world.script('git', `${waiting}; exec ${which.sync('git')} "$@"`)
  return {
    hasHeld: () => world.read('held') !== '',
    close: () => world.write('gate', ''),
    open: () => rmSync(world.path('gate')),
  }
}
