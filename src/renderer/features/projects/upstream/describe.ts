import type { Project, Task, Upstream } from '@shared/model'
import { plural } from '@shared/text'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'

/** Nothing without a remote, or while its numbers cannot be known. */
export const upstreamOf = (project: Held<Project> | undefined): Upstream | undefined =>
  project?.missing || project?.isStale ? undefined : project?.upstream

export function describeUpstream(branch: string | undefined, { name, ahead, behind }: Upstream): string {
  const unpushed = `has ${plural(ahead, 'commit')} to push`
  if (behind > 0)
    return `${branch} is ${plural(behind, 'commit')} behind ${name}${ahead > 0 ? `, and ${unpushed}` : ''}.`
  return ahead > 0 ? `${branch} ${unpushed}.` : `${branch} is up to date with ${name}.`
}

/** Keeps "up to date" honest. */
export const caveatOf = (upstream: Upstream | undefined): string | undefined =>
  upstream?.problem && 'The remote could not be fetched, so it may have newer commits.'

/** What else a push of a task's base would publish. Only the default branch's commits are counted. */
export function whatGoesAlong(project: Project, base: string | null, remote: string): string | undefined {
  const { defaultBranch, upstream, remotes = [] } = project
  if (!upstream || base !== defaultBranch || remote !== remotes[0])
    return `Any earlier commits of ${base} that ${remote} lacks go along.`
  const { ahead } = upstream
  if (ahead === 0) return undefined
  return `${plural(ahead, 'earlier unpushed commit')} of ${base} ${ahead === 1 ? 'goes' : 'go'} along.`
}

/** A task's branch is named by that task. */
export function baseNameOf({ base, onTaskId = '' }: Task, { tasks } = useEngine.getState()): string {
  const under = tasks[onTaskId]
  return under ? `“${under.title}”` : (base ?? 'its base')
}

/** Work that has landed lacks the very commit that it landed as, which is no news. */
export function lagOf({ behind, isInBase }: Task): string | undefined {
  if (behind === undefined || isInBase) return undefined
  return behind > 0 ? `${behind} behind` : 'out of step'
}
