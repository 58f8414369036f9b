// Compares a task's commits with what GitHub has.
import { createHash } from 'node:crypto'
import type { CommitList } from '@shared/review'
import { oneLine, plural } from '@shared/text'
import type { Git } from '../../git/git'
import { mergeBases } from '../../git/history'
import { reflogOf } from '../../git/reflog'
import { resolveCommit } from '../../git/rev-parse'

const MOST_SUBJECTS = 10
const MOST_BASE_MOVES = 200

async function listCommits(git: Git, cwd: string, range: string[]): Promise<CommitList | undefined> {
  const flags = ['--no-merges', '--no-show-signature', '--format=%H %s']
  const { text } = await git(cwd, ['log', ...flags, ...range, '--'])
  if (!text) return undefined
  const lines = text.split('\n')
  return {
    count: lines.length,
    subjects: lines.slice(0, MOST_SUBJECTS).map((line) => oneLine(line.replace(/^\w+ /, ''), 200)),
    confirm: createHash('sha256').update(text).digest('hex'),
  }
}

/** What `branch` has from its base, and `published` lacks. The base's past counts too, as it may have been rebased since. */
export async function carriedCommits(
  git: Git,
  cwd: string,
  { branch, base, published }: Record<'branch' | 'base' | 'published', string>,
): Promise<CommitList | undefined> {
  const tip = (await resolveCommit(git, cwd, `refs/heads/${base}`)) ?? (await resolveCommit(git, cwd, base))
  if (!tip) return undefined
  const moves = await reflogOf(git, cwd, `refs/heads/${base}`, MOST_BASE_MOVES)
  const forks = await mergeBases(git, cwd, `refs/heads/${branch}`, [
    tip,
    ...moves.map(({ commit }) => commit),
  ])
  return forks.length > 0 ? listCommits(git, cwd, [...forks, '--not', published]) : undefined
}

/** What `branch` has, and neither the pull request nor its base. A commit that was only rebased is not missing. */
export function unpushedCommits(
  git: Git,
  cwd: string,
  { branch, base, head }: Record<'branch' | 'base' | 'head', string>,
): Promise<CommitList | undefined> {
  const range = ['--cherry-pick', '--right-only', `${head}...refs/heads/${branch}`]
  return listCommits(git, cwd, [...range, '--not', `--remotes=*/${base}`])
}

export const inWords = ({ count, subjects }: CommitList): string =>
  `${plural(count, 'commit')} (${subjects.map((subject) => `"${subject}"`).join(', ')}${count > subjects.length ? ', …' : ''})`
