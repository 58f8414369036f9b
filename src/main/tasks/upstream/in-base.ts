// Whether some work has reached a base by a way that kept none of its commits, such as a squash on a forge.
import { changedPaths } from '../../git/changed-paths'
import type { Git } from '../../git/git'
import { mergeBase } from '../../git/rev-parse'
import { treeOf } from '../../git/trees'
import { mergeIntoBase } from '../fork-point'
import { headsOf } from './base'
import type { Base } from './base'

/** Of those that touch the work's files, newest first. */
const MOST_COMMITS_SEARCHED = 100
const MOST_PATHS_COMPARED = 50
const PATCH = ['-p', '-U0', '--full-index', '--no-renames', '--no-ext-diff', '--no-textconv', '--no-color']

/** The changes from `fork` to the commit that `tip` gives, which is asked only if need be. */
export interface Changes {
  fork: string
  paths: readonly string[]
  tip: () => Promise<string>
}

/** Commits of the base that look like the work, whole or as the last of its commits. */
async function lookalikes(
  git: Git,
  cwd: string,
  { fork, paths, tip }: Changes,
  base: string,
): Promise<string[]> {
  const only = ['--', ...paths.slice(0, MOST_PATHS_COMPARED)]
  const own = await tip()
  const idsOf = async (args: string[]): Promise<string[][]> => {
    const { bytes } = await git(cwd, ['--literal-pathspecs', ...args, ...only])
    const { text } = await git(cwd, ['patch-id', '--stable'], { input: bytes })
    return text.split('\n').flatMap((line) => (line ? [line.split(' ')] : []))
  }
  const log = ['log', '--no-merges', '--no-show-signature', '--no-relative', '--format=commit %H', ...PATCH]
  const wanted = [
    ...(await idsOf(['diff-tree', '-r', ...PATCH, fork, own])),
    ...(await idsOf([...log, '--max-count=1', own, `^${fork}`])),
  ].map(([id]) => id)
  const theirs = await idsOf([...log, `--max-count=${MOST_COMMITS_SEARCHED}`, base, `^${fork}`])
  return theirs.flatMap(([id, commit = '']) => (wanted.includes(id) ? commit : []))
}

/** A commit of the base that has all the changes. A later change of the same lines is somebody else's matter. */
export async function findInBase(
  git: Git,
  cwd: string,
  work: Changes,
  base: Base,
): Promise<string | undefined> {
  const { fork, paths, tip } = work
  const tryOn = async (commit: string): Promise<'there' | 'absent' | 'conflict'> => {
    const { tree, isClean } = await mergeIntoBase(git, cwd, { base: commit, fork, tip: await tip() })
    return !isClean ? 'conflict' : tree === (await treeOf(git, cwd, commit)) ? 'there' : 'absent'
  }
  for (const { commit } of headsOf(base)) {
    if (commit === fork) continue
    const moved = new Set(await changedPaths(git, cwd, fork, commit))
    if (!paths.every((path) => moved.has(path))) continue
    const found = await tryOn(commit)
    if (found === 'there') return commit
    if (found === 'conflict')
      for (const earlier of await lookalikes(git, cwd, work, commit))
        if ((await tryOn(earlier)) === 'there') return earlier
  }
  return undefined
}

/** The same, for the changes between two commits. */
export async function findChangesInBase(
  git: Git,
  cwd: string,
  fork: string,
  commit: string,
  base: Base,
): Promise<string | undefined> {
  const paths = await changedPaths(git, cwd, fork, commit)
  return paths.length > 0 ? findInBase(git, cwd, { fork, paths, tip: async () => commit }, base) : undefined
}

/** The same, for all that a commit has which the base lacks. */
export async function findCommitInBase(
  git: Git,
  cwd: string,
  commit: string,
  base: Base,
): Promise<string | undefined> {
  const fork = await mergeBase(
    git,
    cwd,
    commit,
    headsOf(base).map((tip) => tip.commit),
  )
  return !fork || fork === commit ? fork : findChangesInBase(git, cwd, fork, commit, base)
}
