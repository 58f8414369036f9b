// What keeps a task's files from being landed at all.
import { join } from 'node:path'
import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import { someOf } from '@shared/text'
import type { Git } from '../../git/git'
import { asInput, rawFields, readable } from '../../git/raw-path'
import { isAncestor } from '../../git/rev-parse'
import type { Snapshot } from '../../git/snapshot'
import { RAW_CHANGES, parseRawChanges } from '../../git/trees'
import type { Content } from '../../git/trees'
import { Setback } from './setback'

const NAMED = 5

export function refuseUnmerged({ title }: Task, { hasUnmerged }: Snapshot): void {
  if (hasUnmerged)
    throw new MusterError('conflict', `"${title}" has conflicts that are not marked as resolved.`)
}

export async function refuseUnfit(git: Git, task: Task, root: string, snapshot: Snapshot): Promise<void> {
  const { leftOut, movedSubmodules } = snapshot
  refuseUnmerged(task, snapshot)
  if (leftOut.length > 0)
    throw new MusterError(
      'too_large',
      `${leftOut[0]} is too large, unreadable or a repository of its own. Commit, ignore or remove it first.`,
    )
  // A rebase leaves a submodule where it was, which would pass for a change and take back the base's.
  for (const { path, named } of movedSubmodules)
    if (!(await isAncestor(git, join(root, readable(path)), named, 'HEAD')))
      throw new MusterError(
        'conflict',
        `The submodule ${readable(path)} lacks the commit that its branch names. Run "git submodule update", or commit it as it is.`,
      )
}

function countConflicts(text: string): number {
  const markers = Array.from(text.matchAll(/^(?:(<){7} |(=){7}\r?$|(>){7} )/gm), ([marker]) =>
    marker.charAt(0),
  )
  return markers.join('').match(/<=+>/g)?.length ?? 0
}

/** Files that are meant to hold such lines say so with git's `conflict-marker-size` attribute. */
export async function refuseMarkers(git: Git, root: string, base: string, tree: string): Promise<void> {
  const search = ['diff-tree', '-r', ...RAW_CHANGES, '--no-textconv', '-G^<<<<<<< ']
  const count = async (content: Content | undefined): Promise<number> =>
    content ? countConflicts((await git(root, ['cat-file', 'blob', content.object])).text) : 0
  const found: string[] = []
  for (const { path, old, content } of parseRawChanges(rawFields(await git(root, [...search, base, tree])))) {
    if ((await count(content)) <= (await count(old))) continue
    const attribute = await git(root, ['check-attr', '-z', '--stdin', 'conflict-marker-size'], {
      input: asInput([path]),
    })
    if (['unspecified', '7'].includes(rawFields(attribute).at(-1) ?? '')) found.push(readable(path))
  }
  if (found.length > 0)
    throw new Setback(
      'check',
      `Conflict markers are left in ${someOf(found, NAMED)}.`,
      'Resolve them. A file that is meant to hold such lines needs conflict-marker-size=32 in .gitattributes.',
    )
}
