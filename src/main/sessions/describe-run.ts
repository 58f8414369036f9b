import { isAbsolute } from 'node:path'
import { MusterError } from '@shared/errors'
import type { Session } from '@shared/model'
import { isSandboxed } from '../providers/confinement'
import { applyProfile } from '../providers/profiles'
import { isFolder } from '../store/files'
import type { Recipe } from './recipe'
import type { RunServices, RunSpec } from './run'
import type { TaskEnvironment } from './task-environment'

/** What a session runs, where, and under which rules, as its recipe, profile and task have it now. */
export function describeRun(
  services: RunServices,
  session: Session,
  recipe: Recipe,
  task: TaskEnvironment | undefined,
): Omit<RunSpec, 'size' | 'turns'> {
  const { id, taskId, model, reasoning, role, usage } = session
  const cwd = task?.cwd ?? session.cwd
  if (!isAbsolute(cwd)) throw new MusterError('invalid', `"cwd" must be an absolute path, not ${cwd}.`)
  if (!isFolder(cwd)) throw new MusterError('not_found', `The folder ${cwd} does not exist.`)
  const { catalogue, sandboxes } = services
  const provider = catalogue.get(session.provider)
  // Read at each launch, so that its environment, which may hold keys, is kept only in the settings.
  const profile =
    session.profile === undefined ? undefined : applyProfile(catalogue.profile(session.profile), provider)
  const permissions = session.permissions ?? profile?.permissions
  const beforePlan = session.beforePlan ?? profile?.permissions
  return {
    ...recipe,
    sessionId: id,
    provider,
    cwd,
    model,
    reasoning,
    usage,
    permissions,
    beforePlan,
    confine: isSandboxed({ permissions, beforePlan })
      ? (env, own) => sandboxes.confine(taskId, env, own)
      : undefined,
    // Run is the user's own click, and its server has to be reached.
    enclose: role === 'setup' ? (program) => sandboxes.around(program) : undefined,
    choices: { model, reasoning, permissions: session.permissions, beforePlan: session.beforePlan },
    project: task?.project,
    args: [...(profile?.args ?? []), ...recipe.args],
    env: { ...task?.env, ...profile?.env, ...(recipe.home && provider.transcripts?.envFor(recipe.home)) },
    // A shell has the user's own hooks for this.
    folderEnvironment: provider.kind === 'shell' ? undefined : services.folderEnvironment({ cwd, taskId }),
    forkedFrom: recipe.fork,
    gate: provider.kind === 'shell' || role ? undefined : task?.gate,
  }
}
