// Whether each start, set-up and landing has happened, and has happened once.
import type { Session, Task } from '@shared/model'
import type { Workflow } from '@shared/stage'
import type { World } from '../world'
import { notedBy, workFile } from './programs'
import type { TaskFacts } from './stages'
import type { User } from './user'

/** Once things have settled, only a workflow that waits for the user may be left. */
export const findStuck = (workflows: Workflow[], tasks: Task[]): string[] =>
  workflows
    .filter(
      ({ taskId }) => !['failed-start', 'paused'].includes(tasks.find(({ id }) => id === taskId)?.need ?? ''),
    )
    .map(({ id, text }) => `The workflow "${id}" is stuck: ${text}`)

export function findStartProblems({ task, story, notes, sent }: TaskFacts, own: Session[]): string[] {
  const { id } = task
  const problems: string[] = []
  const agents = own.filter(({ role }) => !role).length
  const setUps = notedBy(notes, id)
  if (agents > 1) problems.push(`${id} has ${agents} agents`)
  if (setUps.filter((step) => step === 'began').length > 1 + story.times('continue', 'restore'))
    problems.push(`${id} was set up again unasked`)
  for (const text of story.prompts.tried)
    if (sent.filter((one) => one === text).length > 1 + story.times('continue'))
      problems.push(`The prompt "${text}" was sent again unasked`)

  if (task.stage === 'needs-you' || story.times('dismiss', 'remove', 'archive', 'stop') > 0) return problems
  if (agents === 0) problems.push(`${id} never got its agent`)
  if (setUps.at(-1) !== 'ended') problems.push(`${id} went on without its set-up`)
  if (story.firstPrompt && story.times('prompt', 'land') === 0 && !sent.includes(story.firstPrompt))
    problems.push(`${id} never had its first prompt`)
  return problems
}

/** A landing changes its own task's file and no other. */
export const findStrayLandings = (world: World, repository: string): string[] =>
  world
    .git(repository, 'log', '--format=%x00%s', '--name-status', '--min-parents=1', 'main')
    .split('\0')
    .filter((commit) => commit.trim() && !/^.*\n+[AM]\t\S+$/.test(commit.trim()))
    .map((commit) => `A landing changed more than its own work: ${commit}`)

/** A task that does not stand on its last landing would conflict with it at the next. */
export function findUnfollowed({ task, world }: TaskFacts, repository: string): string[] {
  if (task.operation || task.lifecycle.state !== 'active') return []
  const lacking = world
    .git(repository, 'rev-list', '--ignore-missing', 'main', `^${task.branch}`, '--', workFile(task.id))
    .trim()
  const isDue = task.landing?.note?.includes('as soon as it can')
  return lacking && !isDue ? [`${task.id} lacks its own landing: ${JSON.stringify(task.landing)}`] : []
}

/** Each landing has a commit message of its own. */
export function findLandingProblems(subjects: string[], { landed }: User): string[] {
  return [
    ...subjects.filter((one, index) => subjects.indexOf(one) < index).map((one) => `"${one}" landed twice`),
    ...landed.filter((one) => !subjects.includes(one)).map((one) => `"${one}" is not in the base`),
  ]
}
