import fc from 'fast-check'
import { messageOf } from '@shared/errors'
import { restore } from './endings'
import { checkpoint } from './rewinding'
import { Rig } from './rig'
import { Run } from './run'
import { TASKS } from './state'
import type { Tally } from './tally'

/** Says when the rest of a sequence is left out. */
export interface Budget {
  isSpent: () => boolean
}

/** Plays one sequence in a world of its own. A failure tells every step that led to it. */
export async function play(
  sequence: Iterable<fc.AsyncCommand<Budget, Run>>,
  disk: string,
  tally: Tally,
  budget: Budget,
) {
  const run = new Run(new Rig(disk), tally)
  try {
    await run.begin()
    for (const task of TASKS) await run.perform([checkpoint(run, task)])
    await fc.asyncModelRun(() => ({ model: budget, real: run }), sequence)
    // Only a restore shows what an archive holds.
    for (const task of TASKS)
      if (run.state[task].status === 'archived') await run.perform([restore(run, task)])
  } catch (error) {
    const report = [messageOf(error), `After:\n${run.trail.join('\n')}`, run.rig.describe()]
    throw new Error(report.join('\n\n'), { cause: error })
  } finally {
    await run.rig.close()
  }
}
