import type { Checkpoint } from '@shared/review'
import type { Git } from '../../git/git'
import { rawFields, readable } from '../../git/raw-path'
import { RAW_CHANGES, parseRawChanges } from '../../git/trees'
import type { TreeChange } from '../../git/trees'

/** Work that went further back than this into a branch is listed although it is safe. */
const MOST_COMMITS_READ = 2000
const DRAFTS: Checkpoint['kind'][] = ['before-turn', 'after-turn', 'landing']

async function changesIn(git: Git, cwd: string, revisions: string[], more: string[]): Promise<TreeChange[]> {
  const flags = [
    '--format=',
    '--root',
    '--diff-merges=first-parent',
    '--no-show-signature',
    '--no-relative',
    '--ignore-missing',
  ]
  const result = await git(cwd, ['log', ...flags, ...RAW_CHANGES, '--stdin', ...more, '--'], {
    input: `${revisions.join('\n')}\n`,
  })
  return parseRawChanges(rawFields(result))
}

/**
 * The files of which only a task's checkpoints have some version. `tips` are where its work may have gone, and
 * `present` gives the objects of files that stay on the disk. Drafts on the way to a file that has landed do not count.
 */
export async function heldOnlyBy(
  git: Git,
  cwd: string,
  checkpoints: Checkpoint[],
  tips: string[],
  present: () => Promise<TreeChange[]>,
): Promise<string[]> {
  const [first] = checkpoints
  if (!first) return []
  // One that does not know its base was taken only once its landing had succeeded.
  const landed = checkpoints.findLast(({ kind, landedAs, base }) => kind === 'landing' && (landedAs ?? !base))
  const isDraft = ({ kind, at }: Checkpoint): boolean => DRAFTS.includes(kind) && at <= (landed?.at ?? 0)
  const drafts = checkpoints.filter(isDraft).map(({ commit }) => commit)
  const others = checkpoints.filter((one) => !isDraft(one)).map(({ commit }) => commit)
  const unshared = ['--not', '--branches', '--remotes', '--tags', ...tips]

  const held =
    others.length > 0
      ? await changesIn(git, cwd, [...others, ...drafts.map((one) => `^${one}`)], unshared)
      : []
  if (landed) {
    const paths = new Set(
      rawFields(await git(cwd, ['ls-tree', '-r', '-z', '--full-tree', '--name-only', landed.tree])),
    )
    held.push(...(await changesIn(git, cwd, drafts, unshared)).filter(({ path }) => !paths.has(path)))
  }
  if (!held.some(({ content }) => content)) return []

  const since = `^${first.base ?? `${first.commit}^`}`
  const kept = [
    ...(await changesIn(git, cwd, [...tips, since], [`--max-count=${MOST_COMMITS_READ}`])),
    ...(await present()),
  ]
  const safe = new Set(kept.flatMap(({ old, content }) => [old?.object, content?.object]))
  return [
    ...new Set(
      held.flatMap(({ path, content }) => (content && !safe.has(content.object) ? readable(path) : [])),
    ),
  ].sort()
}
