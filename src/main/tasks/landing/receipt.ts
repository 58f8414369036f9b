// The record of what a landing has added to its base.
import type { Result } from '@shared/contract'
import { MusterError } from '@shared/errors'
import type { Receipt } from '@shared/review'
import { changedFiles } from '../../git/diff-tree'
import type { Git } from '../../git/git'
import { countLacking } from '../../git/history'
import { resolveCommit } from '../../git/rev-parse'
import { emptyTree } from '../../git/trees'
import type { Store } from '../../store/store'

const MOST_FILES = 5000
const MOST_COMMITS = 200

type Span = Pick<Receipt, 'from' | 'commit'>

export const startOf = async (git: Git, cwd: string, { from }: Span): Promise<string> =>
  from ?? emptyTree(git, cwd)

export async function writeReceipt(
  git: Git,
  cwd: string,
  landing: Span & Pick<Receipt, 'base' | 'check'>,
): Promise<Receipt> {
  const { from, commit } = landing
  const start = await startOf(git, cwd, landing)
  const [files, commits] = await Promise.all([
    changedFiles(git, cwd, start, commit),
    countLacking(git, cwd, [commit], from ? [from] : []),
  ])
  const sum = (key: 'added' | 'removed'): number => files.reduce((total, file) => total + file[key], 0)
  return { ...landing, commits, size: { files: files.length, added: sum('added'), removed: sum('removed') } }
}

/** Oldest first. */
export const receiptsOf = (store: Store, taskId: string): Receipt[] =>
  store.timeline.of(taskId).flatMap(({ receipt }) => receipt ?? [])

/** With the project's folder, since the task's own may be gone. */
export async function findReceipt(
  { store, git }: { store: Store; git: Git },
  { taskId, commit }: { taskId: string; commit: string },
): Promise<{ receipt: Receipt; cwd: string }> {
  const { title, projectId } = store.tasks.get(taskId)
  const cwd = store.projects.get(projectId).path
  const receipt = receiptsOf(store, taskId).findLast((one) => one.commit === commit)
  if (!receipt) throw new MusterError('not_found', `"${title}" has not landed as ${commit.slice(0, 7)}.`)
  if (!(await resolveCommit(git, cwd, commit)))
    throw new MusterError('not_found', `The repository no longer has ${commit.slice(0, 7)}.`)
  return { receipt, cwd }
}

export async function changesOf(
  git: Git,
  cwd: string,
  receipt: Receipt,
): Promise<Result<'landings.changes'>> {
  const { from, commit } = receipt
  const listing = ['rev-list', '--no-commit-header', '--format=%H %s', `--max-count=${MOST_COMMITS}`]
  const start = await startOf(git, cwd, receipt)
  const [files, { text }] = await Promise.all([
    changedFiles(git, cwd, start, commit),
    git(cwd, [...listing, from ? `${from}..${commit}` : commit, '--']),
  ])
  return {
    receipt,
    commits: text.split('\n').map((line) => ({
      commit: line.slice(0, commit.length),
      subject: line.slice(commit.length + 1),
    })),
    files: files.slice(0, MOST_FILES),
    moreFiles: Math.max(0, files.length - MOST_FILES),
  }
}
