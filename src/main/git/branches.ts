import type { Git } from './git'
import { reflogOf } from './reflog'

const CREATED = 'muster: created'
/** In the log of a branch that took over from one of the user's. */
export const CONTINUED = 'muster: continued'
const USUAL_DEFAULTS = ['main', 'master', 'trunk', 'develop']

export interface Branches {
  /** Most recently changed first. */
  local: string[]
  remote: string[]
  defaultBranch?: string
}

/** The checked-out branch, even one with no commit yet. Nothing when HEAD is detached. */
export async function currentBranch(git: Git, cwd: string): Promise<string | undefined> {
  const { text } = await git(cwd, ['symbolic-ref', '--quiet', 'HEAD'], { allow: [1] })
  return text.replace(/^refs\/heads\//, '') || undefined
}

export async function listBranches(git: Git, cwd: string): Promise<Branches> {
  const [listing, current] = await Promise.all([
    git(cwd, [
      'for-each-ref',
      '--sort=-committerdate',
      '--format=%(refname) %(symref)',
      'refs/heads',
      'refs/remotes',
    ]),
    currentBranch(git, cwd),
  ])
  const refs = listing.text.split('\n').map((line) => line.split(' '))
  const under = (prefix: string): string[] =>
    refs.flatMap(([name = '', target]) =>
      name.startsWith(prefix) && !target ? name.slice(prefix.length) : [],
    )
  const local = under('refs/heads/')
  const remote = under('refs/remotes/')

  const remoteHead =
    refs.find(([name]) => name === 'refs/remotes/origin/HEAD') ?? refs.find(([, target]) => target)
  const remoteDefault = remoteHead?.[1]?.replace(/^refs\/remotes\//, '')
  const defaultBranch =
    local.find((name) => name === remoteDefault?.replace(/^[^/]+\//, '')) ??
    remoteDefault ??
    [current, ...USUAL_DEFAULTS].find(
      (name) => name && USUAL_DEFAULTS.includes(name) && local.includes(name),
    ) ??
    current
  return { local, remote, defaultBranch }
}

/** Fails if the branch exists. */
export async function createBranch(
  git: Git,
  cwd: string,
  branch: string,
  commit: string,
  why = CREATED,
): Promise<void> {
  await git(cwd, ['update-ref', '--create-reflog', '-m', why, `refs/heads/${branch}`, commit, ''])
}

/** Going by its log. A local copy of a remote branch is created too, but is somebody else's: hence `startedNew`. */
export async function isMadeByMuster(
  git: Git,
  cwd: string,
  branch: string,
  startedNew: boolean,
): Promise<boolean> {
  const why = (await reflogOf(git, cwd, `refs/heads/${branch}`)).at(-1)?.why
  return why === CONTINUED || (why === CREATED && startedNew)
}

/** Deletes a branch only while it still points at `commit`, so no work can go with it. */
export async function deleteBranchAt(git: Git, cwd: string, branch: string, commit: string): Promise<void> {
  await git(cwd, ['update-ref', '-d', `refs/heads/${branch}`, commit], { allow: [1, 128] })
}
