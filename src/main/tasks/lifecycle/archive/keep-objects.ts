import { readFile } from 'node:fs/promises'
import { MiB } from '@shared/limits'
import { commitTree } from '../../../git/commit-tree'
import { fields } from '../../../git/git'
import type { Git } from '../../../git/git'
import { SUBMODULE_MODE, listIndex } from '../../../git/ls-files'
import { within } from '../../../git/raw-path'
import { walk } from './files'

const MOST_PARENTS = 200
/** A worktree's own refs, which with reftable are no files. */
const OWN_HEADS = [
  'ORIG_HEAD',
  'CHERRY_PICK_HEAD',
  'REVERT_HEAD',
  'REBASE_HEAD',
  'BISECT_HEAD',
  'MERGE_AUTOSTASH',
]
const OWN_REFS = ['refs/worktree', 'refs/bisect', 'refs/rewritten']

/** Commits that the record names: a merge or rebase under way, an autostash, its reflog. */
async function commitsNamedIn(git: Git, worktree: string, record: string): Promise<string[]> {
  const names = new Set(OWN_HEADS)
  for await (const [path, stats] of walk(record, '', (own) =>
    /^(modules|index|sharedindex.*|logs|reftable)$/.test(own),
  )) {
    if (!stats.isFile() || stats.size > MiB) continue
    for (const [name] of (await readFile(within(record, path), 'latin1')).matchAll(
      /\b[\da-f]{40}(?:[\da-f]{24})?\b/g,
    ))
      names.add(name)
  }
  const reflog = await git(worktree, ['rev-list', '--walk-reflogs', '--max-count=100', 'HEAD', '--'], {
    allow: [128],
  })
  const refs = await git(worktree, ['for-each-ref', '--format=%(objectname)', ...OWN_REFS])
  const checked = await git(worktree, ['cat-file', '--batch-check'], {
    input: `${[...names].join('\n')}\n${refs.text}\n${reflog.text}\n`,
  })
  return Array.from(checked.text.matchAll(/^(\w+) commit /gm), ([, name = '']) => name)
}

/** Makes one ref from which every object that the worktree's record needs can be reached. */
export async function keepObjects(
  git: Git,
  worktree: string,
  record: string,
  head: string | undefined,
  ref: string,
): Promise<void> {
  const committed = new Set(
    head ? fields(await git(worktree, ['ls-tree', '-r', '-z', '--object-only', head])) : [],
  )
  const staged = (await listIndex(git, worktree)).filter(
    ({ mode, object }) => mode !== SUBMODULE_MODE && !committed.has(object),
  )
  const listing = Array.from(
    new Set(staged.map(({ object }) => object)),
    (object) => `100644 blob ${object}\t${object}\n`,
  )
  const tree = (await git(worktree, ['mktree', '--missing'], { input: listing.join('') })).text
  const parents = new Set([...(head ? [head] : []), ...(await commitsNamedIn(git, worktree, record))])
  const commit = await commitTree(
    git,
    worktree,
    tree,
    'Objects of an archived task',
    [...parents].slice(0, MOST_PARENTS),
  )
  await git(worktree, ['update-ref', ref, commit])
}
