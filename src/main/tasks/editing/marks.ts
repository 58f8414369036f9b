import type { Result } from '@shared/contract'
import type { FileMark } from '@shared/file-contract'
import type { Task } from '@shared/model'
import { fields } from '../../git/git'
import type { Git } from '../../git/git'
import { resolveCommit } from '../../git/rev-parse'
import { readStatus } from '../../git/status'
import { emptyTree } from '../../git/trees'
import { forkPoint } from '../fork-point'
import { whileFitting } from './listing'

const BYTES_AROUND_MARK = 32
/** `--name-status` alone would also list files that were only touched, unless git may rewrite the index. */
const DIFF = ['-c', 'diff.autoRefreshIndex=false', 'diff', '--raw', '--numstat', '-z']
const PLAINLY = ['--no-renames', '--no-ext-diff', '--no-textconv', '--no-relative']
const MARKS: Record<string, FileMark> = { A: 'added', D: 'deleted' }

/** Against the commit that the review of the whole task starts from. */
export async function readMarks(git: Git, root: string, task: Task): Promise<Result<'files.marks'>> {
  const from =
    (await forkPoint(git, root, task)) ??
    (await resolveCommit(git, root, 'HEAD')) ??
    (await emptyTree(git, root))
  const [{ untracked, ignored }, diff] = await Promise.all([
    readStatus(git, root),
    git(root, [...DIFF, ...PLAINLY, from, '--']),
  ])

  const parts = fields(diff)
  const letters = new Map<string | undefined, string | undefined>()
  while (parts[letters.size * 2]?.startsWith(':'))
    letters.set(parts[letters.size * 2 + 1], parts[letters.size * 2]?.at(-1))
  const marks = new Map<string, FileMark>()
  for (const counted of parts.slice(letters.size * 2)) {
    const path = counted.replace(/^[\d-]+\t[\d-]+\t/, '')
    marks.set(path, MARKS[letters.get(path) ?? ''] ?? 'modified')
  }
  for (const path of untracked) marks.set(path, marks.has(path) ? 'modified' : 'added')
  for (const path of ignored) marks.set(path, 'ignored')
  const fits = whileFitting(BYTES_AROUND_MARK)
  return { marks: [...marks].flatMap(([path, mark]) => (fits(path) ? { path, mark } : [])) }
}
