import { opensPull } from '@shared/backlog'
import type { Finish } from '@shared/backlog'
import type { Params } from '@shared/contract'
import { MusterError } from '@shared/errors'
import { asList } from '@shared/text'
import type { TaskContext } from '../../tasks/context'
import { isOutage } from '../../tasks/github/gh'
import type { GitHub } from '../../tasks/github/github'
import type { ProjectConfigs } from '../../tasks/setup/project-config'
import { readBase, whyNotLocal } from '../../tasks/upstream/base'

export interface PossibleParts {
  configs: ProjectConfigs
  github: GitHub
}

/** In the evening, and not in the morning. */
export async function refuseIfImpossible(
  { store, git }: TaskContext,
  { configs, github }: PossibleParts,
  { projectId, inPlace, base }: Pick<Params<'tasks.start'>, 'projectId' | 'inPlace' | 'base'>,
  finish: Finish | undefined,
): Promise<void> {
  const project = store.projects.get(projectId)
  if (finish !== 'land' && !opensPull(finish)) return
  if (inPlace || !project.isGit)
    throw new MusterError(
      'invalid',
      `A task in ${project.path} itself has no branch, so it can only finish for review.`,
    )
  if (opensPull(finish)) {
    const found = await github.repositories.look(projectId)
    const problem = found && 'problem' in found ? found.problem : undefined
    // An outage may be over by the time that the work is done. A schedule's run would otherwise be lost to it.
    if (found && (!problem || isOutage(problem))) return
    throw new MusterError(
      'unsupported',
      problem?.message ?? `${project.name} is not on GitHub, so no pull request can be opened.`,
    )
  }
  const { config, isTrusted, path, problems } = configs.read(projectId)
  if (asList(config.check).length === 0)
    throw new MusterError(
      'invalid',
      `A task lands by itself only past a check. ${problems[0] ?? `Add a "check" command to ${path}.`}`,
    )
  if (!isTrusted)
    throw new MusterError('untrusted', `${path} has a check, but has not been trusted in its present form.`)
  const found = base ? await readBase(git, project.path, { base }) : undefined
  if (base && found && !found.local) throw new MusterError('unsupported', whyNotLocal({ base }))
}
