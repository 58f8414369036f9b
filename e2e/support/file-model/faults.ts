import { strict as assert } from 'node:assert'
import { spawnSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { fillDisk } from '../disk'
import { changedPaths, isSameToGit } from './files'
import type { Files } from './files'
import { readFiles } from './observer'
import type { Rig } from './rig'

export const FAULTS = ['kill', 'full disk', 'full disk and database'] as const
export type Fault = (typeof FAULTS)[number]

/** Even before there is room again, each of the user's files is as it was, or as main has it. */
function checkUserFiles({ observer, repository }: Rig, before: Files): void {
  const main = observer.commit(observer.refs()['refs/heads/main'] ?? '').files
  const now = readFiles(repository)
  const damaged = changedPaths(before, now).filter((path) => !isSameToGit(now[path], main[path]))
  assert(damaged.length === 0, `F5: the full disk damaged the user's ${damaged.join(', ')}`)
}

/** Strikes at a step of `work`, and then lets the engine recover. Says whether `work` lasted until that step. */
export async function suffer(rig: Rig, fault: Fault, step: number, work: () => Promise<unknown>) {
  const { engine, fuse, world } = rig
  const ballast = world.path('ballast')
  const userFiles = readFiles(rig.repository)
  const strikes = {
    kill: () => engine.kill(),
    'full disk': () => spawnSync('cp', ['/dev/zero', ballast]),
    'full disk and database': () => fillDisk(ballast, engine.client),
  }
  if (!(await fuse.strikeAt(step, work, strikes[fault]))) return false
  if (fault === 'kill') return rig.startEngine().then(() => true)

  checkUserFiles(rig, userFiles)
  rmSync(ballast)
  assert.equal(engine.process.exitCode, null, `F5: the full disk ended the engine\n${engine.stderr}`)
  // What could not be finished is due at the next start, or at the task's next operation. Each fault tries one.
  if (fault === 'full disk and database') await engine.stop().then(() => rig.startEngine())
  else {
    await rig.addProject()
    for (const { id, archived } of (await engine.call('tasks.list', {})).tasks)
      await (archived
        ? engine.call('tasks.archive', { id })
        : engine.call('checkpoints.create', { taskId: id }))
  }
  return true
}
