import type { Task } from '@shared/model'
import type { Git } from '../../git/git'
import { readRemotes, trackingRef } from '../../git/remotes'
import { isAncestor, resolveCommit } from '../../git/rev-parse'

export interface Tip {
  /** As git and the user name it: `main`, or `origin/main`. */
  name: string
  ref: string
  commit: string
}

/** A base with its copies on remotes. */
export interface Base {
  /** Absent for a remote's branch, a tag or a commit. */
  local?: Tip
  tips: Tip[]
  /** The one that contains the others. Where they have diverged, the one that contains the local branch. */
  newest: Tip
  /** Those that have commits which `newest` lacks. */
  diverged: Tip[]
}

export type Based = Pick<Task, 'base' | 'onTaskId'>

/** Such a name means another commit in each checkout, and after each commit. */
export const isFromHead = (name: string): boolean => /^(HEAD|@)($|[~^@{])/.test(name)

async function findTips(git: Git, cwd: string, base: string, isLocalOnly: boolean): Promise<Tip[]> {
  const own = `refs/heads/${base}`
  const patterns = [own, ...(isLocalOnly ? [] : [trackingRef('**', base)])]
  const { text } = await git(cwd, ['for-each-ref', '--format=%(refname) %(objectname)', ...patterns])
  const commits = new Map(text.split('\n').map((line) => line.split(' ') as [string, string]))
  const tipAt = (ref: string, name: string): Tip[] => {
    const commit = commits.get(ref)
    return commit ? [{ name, ref, commit }] : []
  }
  const remote = [...commits.keys()].filter((ref) => ref.startsWith('refs/remotes/'))
  const isUsual = remote.every((ref) => ref === trackingRef('origin', base))
  const sources = isUsual ? ['origin'] : (await readRemotes(git, cwd)).sourcesOf(base)
  const tips = [
    ...tipAt(own, base),
    ...sources.flatMap((source) => tipAt(trackingRef(source, base), `${source}/${base}`)),
  ]
  if (tips.length > 0) return tips
  const commit = await resolveCommit(git, cwd, base)
  return commit ? [{ name: base, ref: base, commit }] : []
}

/** Nothing if it is gone, or has no commit yet. A branch beats a tag, and a task's branch has no copies. */
export async function readBase(git: Git, cwd: string, { base, onTaskId }: Based): Promise<Base | undefined> {
  const tips = base ? await findTips(git, cwd, base, onTaskId !== undefined) : []
  const [first, ...others] = tips
  if (!first) return undefined
  let newest = first
  const diverged: Tip[] = []
  for (const tip of others) {
    if (tip.commit === newest.commit) continue
    if (await isAncestor(git, cwd, newest.commit, tip.commit)) newest = tip
    else if (!(await findHolder(git, cwd, [newest, ...diverged], [tip.commit]))) diverged.push(tip)
  }
  return { local: first.ref.startsWith('refs/heads/') ? first : undefined, tips, newest, diverged }
}

/** Together they hold all of it. */
export const headsOf = ({ newest, diverged }: Base): Tip[] => [newest, ...diverged]

/** The first of the tips that contains all those commits. */
export async function findHolder(
  git: Git,
  cwd: string,
  tips: Tip[],
  commits: string[],
): Promise<Tip | undefined> {
  for (const tip of tips) {
    const held = await Promise.all(
      commits.map(async (commit) => commit === tip.commit || isAncestor(git, cwd, commit, tip.commit)),
    )
    if (held.every(Boolean)) return tip
  }
  return undefined
}

/** Whether the base has the commit, here or on a remote. */
export async function baseHolds(git: Git, cwd: string, task: Based, commit: string): Promise<boolean> {
  const base = await readBase(git, cwd, task)
  return Boolean(base && (await findHolder(git, cwd, headsOf(base), [commit])))
}

export const whyNotLocal = ({ base }: Based): string =>
  `Its base, ${base}, is not a local branch. Open a pull request, or change its base.`
