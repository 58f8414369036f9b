import type { Processes } from '../processes/processes'
import type { Catalogue } from '../providers/catalogue'
import { GitHub } from '../tasks/github/github'
import { Landings } from '../tasks/landing/landings'
import { Races } from '../tasks/races'
import { Checkpoints } from '../tasks/review/checkpoints'
import { Radar } from '../tasks/review/radar'
import { Review } from '../tasks/review/review'
import { TurnBoundaries } from '../tasks/review/turn-boundaries'
import type { Transcripts } from '../transcripts/transcripts'
import type { TaskParts } from './task-parts'

export interface ReviewParts {
  checkpoints: Checkpoints
  boundaries: TurnBoundaries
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
  const checkpoints = new Checkpoints(context)
  const boundaries = new TurnBoundaries(context, checkpoints)
  const radar = new Radar(context, checkpoints)
  const landings = new Landings({ ...tasks, ...given, context, checkpoints })
  const races = new Races({ ...tasks, ...given, context, checkpoints })
  const github = new GitHub(context, given.processes, tasks.creation)
  tasks.watcher.measured.on(({ task, paths }) => radar.measured(task, paths))
  boundaries.ended.on((taskId) => races.turnEnded(taskId))

  return {
    checkpoints,
    boundaries,
    radar,
    landings,
    races,
    github,
    review: new Review(context, checkpoints),
    recovered: tasks.recovered.then(() => landings.recover()).catch(() => undefined),
    closeReview() {
      for (const part of [boundaries, radar, races, github.watch]) part.close()
      return landings.close()
    },
  }
}
