import type { Processes } from '../../processes/processes'
import type { Catalogue } from '../../providers/catalogue'
import { GitHub } from '../../tasks/github/github'
import { Following } from '../../tasks/landing/following'
import { Landings } from '../../work/landings'
import { Races } from '../../work/races'
import { Radar } from '../../tasks/review/radar'
import { Review } from '../../tasks/review/review'
import { Rewinds } from '../../tasks/review/rewinds'
import { TurnCheckpoints } from '../../work/turn-checkpoints'
import type { Transcripts } from '../../transcripts/transcripts'
import type { TaskParts } from './task-parts'

export interface ReviewParts {
  rewinds: Rewinds
  boundaries: TurnCheckpoints
  review: Review
  radar: Radar
  landings: Landings
  races: Races
  github: GitHub
  /** Also waits for what a killed engine's landings had got to. */
  recovered: Promise<void>
  closeReview: () => Promise<void>
}

export function assembleReview(
  tasks: TaskParts,
  given: { processes: Processes; catalogue: Catalogue; transcripts: Transcripts },
): ReviewParts {
  const context = tasks.tasks
  const { checkpoints, looks } = tasks
  const rewinds = new Rewinds(context, checkpoints, looks)
  const following = new Following(context, checkpoints)
  const boundaries = new TurnCheckpoints(context, checkpoints)
  const radar = new Radar(context, looks)
  const landings = new Landings({ ...tasks, ...given, context, following })
  const races = new Races({ ...tasks, ...given, context, following })
  const github = new GitHub(context, given.processes, tasks.creation)
  tasks.watcher.measured.on(({ task, paths }) => radar.measured(task, paths))
  boundaries.ended.on((taskId) => races.turnEnded(taskId))

  return {
    rewinds,
    boundaries,
    radar,
    landings,
    races,
    github,
    review: new Review(context, checkpoints, looks, rewinds),
    recovered: tasks.recovered
      .then(() => landings.recover())
      .then(() => races.recover())
      .catch(() => undefined),
    async closeReview() {
      for (const part of [boundaries, radar, races, github.watch]) part.close()
      await Promise.all([landings.close(), context.operations.close()])
    },
  }
}
