import { changedPlaces } from '../../git/changed-paths'
import type { Git } from '../../git/git'
import { countLacking } from '../../git/history'
import { touching } from '../../git/raw-path'
import { reflogOf } from '../../git/reflog'
import { isAncestor } from '../../git/rev-parse'
import { MOST_EARLIER_TIPS } from '../fork-point'
import type { Base } from '../upstream/base'

const MOST_ROOTS = 200

/** How a base has moved on, as far as that is the same for every task on it. */
export interface Step {
  count: number
  /** Those that it has gained, and those that it has had and dropped. */
  commits: Set<string>
  /** The tips of the local branches that have any of those. */
  holders: Set<string>
  touches: (path: string) => boolean
}

async function hasOnlyAdvanced(git: Git, cwd: string, from: Base, to: Base): Promise<boolean> {
  if (to.diverged.length > 0 || from.tips.length !== to.tips.length) return false
  for (const [index, { ref, commit }] of to.tips.entries()) {
    const old = from.tips[index]
    if (old?.ref !== ref || (old.commit !== commit && !(await isAncestor(git, cwd, old.commit, commit))))
      return false
  }
  return true
}

/** Nothing if it has been rewritten, has diverged, or has gained or lost a copy. */
export async function readStep(git: Git, cwd: string, from: Base, to: Base): Promise<Step | undefined> {
  if (!(await hasOnlyAdvanced(git, cwd, from, to))) return undefined
  const [old, now] = [from.newest.commit, to.newest.commit]
  const wanted = [now, `^${old}`]
  for (const { ref } of to.tips)
    wanted.push(...(await reflogOf(git, cwd, ref, MOST_EARLIER_TIPS)).map(({ commit }) => commit))
  const { text } = await git(cwd, ['rev-list', '--parents', '--stdin'], { input: `${wanted.join('\n')}\n` })
  const graph = text ? text.split('\n').map((line) => line.split(' ') as [string, ...string[]]) : []
  const commits = new Set(graph.map(([commit]) => commit))
  // Whoever has one of the commits has one of these.
  const roots = graph.filter(([, ...parents]) => !parents.some((parent) => commits.has(parent)))
  if (roots.length > MOST_ROOTS) return undefined
  const listing = ['for-each-ref', '--format=%(objectname)', ...roots.map(([root]) => `--contains=${root}`)]
  return {
    count: old === now ? 0 : await countLacking(git, cwd, [now], [old]),
    commits,
    holders: new Set(roots.length > 0 ? (await git(cwd, [...listing, 'refs/heads'])).text.split('\n') : []),
    touches: touching(old === now ? [] : await changedPlaces(git, cwd, old, now)),
  }
}
