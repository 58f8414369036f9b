import { MusterError } from '@shared/errors'
import type { Project } from '@shared/model'
import type { Branches } from '../../git/branches'
import { emptyCommit } from '../../git/commit-tree'
import type { Git } from '../../git/git'
import { resolveCommit } from '../../git/rev-parse'
import { listWorktrees } from '../../git/worktree'
import { isFromHead, readBase } from '../upstream/base'

export interface StartingPoint {
  base: string
  commit: string
  /** The branch that the user chose, and the remote branch to make it from if it is not here yet. */
  existing?: { name: string; upstream?: string }
  warnings: string[]
}

interface Wanted {
  base?: string
  onTaskId?: string
}

export async function startFromBase(
  git: Git,
  project: Project,
  branches: Branches,
  { base: wanted, onTaskId }: Wanted,
): Promise<StartingPoint> {
  const base = wanted ?? branches.defaultBranch ?? 'HEAD'
  const commit = (await readBase(git, project.path, { base, onTaskId }))?.newest.commit
  if (commit) return { base: isFromHead(base) ? commit : base, commit, warnings: [] }
  if (base !== branches.defaultBranch) {
    throw new MusterError('not_found', `${project.name} has no branch, tag or commit named "${base}".`)
  }
  const warning = `${base} has no commit yet, so this task starts from an empty folder.`
  return { base, commit: await emptyCommit(git, project.path), warnings: [warning] }
}

export async function startFromBranch(
  git: Git,
  project: Project,
  branches: Branches,
  wanted: string,
  base: Wanted,
): Promise<StartingPoint> {
  const { local, remote } = branches
  const withoutRemote = (name: string): string => name.slice(name.indexOf('/') + 1)
  const tracked = local.includes(wanted)
    ? undefined
    : (remote.find((name) => name === wanted) ?? remote.find((name) => withoutRemote(name) === wanted))
  const name = tracked ? withoutRemote(tracked) : wanted
  const upstream = local.includes(name) ? undefined : tracked
  const commit = await resolveCommit(
    git,
    project.path,
    upstream ? `refs/remotes/${upstream}` : `refs/heads/${name}`,
  )
  if (!commit || !(upstream ?? local.includes(name)))
    throw new MusterError('not_found', `${project.name} has no branch named "${wanted}".`)

  const user = (await listWorktrees(git, project.path)).find(({ branch }) => branch === name)
  if (user) {
    throw new MusterError(
      'conflict',
      `${name} is already checked out in ${user.path}. Work there, or start a new branch from it.`,
    )
  }
  return { ...(await startFromBase(git, project, branches, base)), commit, existing: { name, upstream } }
}
