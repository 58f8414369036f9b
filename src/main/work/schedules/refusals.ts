import { MusterError } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import type { ScheduledTask } from '@shared/schedule-contract'
import { formatBytes } from '@shared/text'
import type { TaskContext } from '../../tasks/context'
import { refuseUnknownBase } from '../backlog/refusals'
import { refuseIfImpossible } from '../finishing/possible'
import type { PossibleParts } from '../finishing/possible'
import type { Starts } from '../starts'

const OWN_BRANCH = 'Each run gets a branch of its own, from "base".'
const FOR_ONE_TASK = {
  images: 'Name a file of the project in its prompt instead.',
  after: 'Its runs wait only for a slot.',
  branch: OWN_BRANCH,
  worktree: OWN_BRANCH,
  pull: OWN_BRANCH,
}

/** What would make every run fail is refused now, and not at three in the morning. */
export async function refuseUnfitTask(
  context: TaskContext,
  parts: PossibleParts & { starts: Starts },
  task: ScheduledTask,
): Promise<void> {
  const { projectId, prompt, base, inPlace, finish, command } = task
  const { path } = context.store.projects.get(projectId)
  for (const [name, instead] of Object.entries(FOR_ONE_TASK))
    if ([task[name as keyof typeof FOR_ONE_TASK] ?? []].flat().length > 0)
      throw new MusterError('invalid', `A schedule's task cannot have "${name}". ${instead}`)
  if (Buffer.byteLength(JSON.stringify(task)) > LIMITS.scheduledTaskBytes)
    throw new MusterError(
      'too_large',
      `A schedule's task may be ${formatBytes(LIMITS.scheduledTaskBytes)} at most.`,
    )
  if (!prompt?.trim() && !command)
    throw new MusterError(
      'invalid',
      'A schedule needs a prompt or a command, since nobody is there to type one.',
    )
  if (base && inPlace) throw new MusterError('invalid', `A task that works in ${path} itself has no base.`)
  await refuseIfImpossible(context, parts, task, finish)
  await parts.starts.agentsFor(task, [prompt])
  if (base) await refuseUnknownBase(context, projectId, base)
}
