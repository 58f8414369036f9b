import * as fs from 'node:fs'
import { join } from 'node:path'
import { MusterError } from '@shared/errors'
import { wholeOutput } from '../../git/failure'
import type { Git } from '../../git/git'
import { hasCommitHooks, hooksFolder, settingsFor } from '../../git/hooks'
import { readable, touching, within } from '../../git/raw-path'
import { QUIETLY } from '../../git/snapshot'
import { readStatus } from '../../git/status'
import { diffTrees } from '../../git/trees'
import { commitAsUser } from '../../git/user-commit'
import type { Draft } from '../../git/user-commit'
import { requireGitFolder } from '../../git/worktree'
import { patternFor } from '../files/ignored'
import { lend } from './lend'
import type { Scratch } from './scratch'
import { Setback } from './setback'

/** Git tries every pattern on every file, and the commit's own rules cover most. */
const MOST_PATTERNS = 1000

/** Shows the hooks the commit as staged in the scratch worktree, and returns it as they leave it. */
async function runHooks(
  git: Git,
  scratch: Scratch,
  hooks: string,
  { tree, parents, message }: Draft,
): Promise<Draft> {
  const { path } = scratch
  const [first = '', merged] = parents
  await scratch.checkOut(first)
  await git(path, [...QUIETLY, 'read-tree', '--reset', '-u', '--no-recurse-submodules', tree])
  await scratch.addSubmodules()
  const own = (name: string): string => join(requireGitFolder(path), name)
  const { ignored } = await readStatus(git, scratch.source, 'latin1')
  const lent = lend(scratch, ignored)
  fs.writeFileSync(own('lent'), ignored.slice(0, MOST_PATTERNS).map(patternFor).join('\n'), 'latin1')
  fs.writeFileSync(own('COMMIT_EDITMSG'), `${message.trim()}\n`)
  if (merged) fs.writeFileSync(own('MERGE_HEAD'), `${merged}\n`)

  const settings = settingsFor(path, own('hooks.config'), { hooksPath: hooks, excludesFile: own('lent') })
  const env = { ...settings, GIT_INDEX_FILE: own('index'), GIT_EDITOR: ':' }
  for (const [hook, ...args] of [
    ['pre-commit'],
    ['prepare-commit-msg', own('COMMIT_EDITMSG'), 'message'],
    ['commit-msg', own('COMMIT_EDITMSG')],
  ] as const) {
    const { code, stderr } = await git(path, ['hook', 'run', '--ignore-missing', hook, '--', ...args], {
      env,
      allow: 'any',
    })
    if (code !== 0)
      throw new Setback(
        hook === 'pre-commit' ? 'check' : 'other',
        `The ${hook} hook refused the commit.`,
        wholeOutput(stderr),
      )
  }
  for (const entry of lent)
    if (fs.lstatSync(within(path, entry), { throwIfNoEntry: false })?.isSymbolicLink())
      fs.unlinkSync(within(path, entry))
  fs.rmSync(own('MERGE_HEAD'), { force: true })

  const { text: result } = await git(path, ['write-tree'])
  const isLent = touching(lent)
  const leak = (await diffTrees(git, path, tree, result)).find((change) => isLent(change.path))
  if (leak)
    throw new MusterError('conflict', `A commit hook staged ${readable(leak.path)}, which is ignored.`)
  return { tree: result, parents, message: fs.readFileSync(own('COMMIT_EDITMSG'), 'utf8') }
}

/** Makes a commit that no branch has yet: in the user's name, past their hooks, and signed if theirs are. */
export async function hookedCommit(
  git: Git,
  scratch: Scratch,
  project: string,
  draft: Draft,
): Promise<string> {
  const { source } = scratch
  const hooks = await hooksFolder(git, source, project)
  const isHooked = draft.parents.length > 0 && (await hasCommitHooks(git, source, hooks))
  return commitAsUser(git, source, isHooked ? await runHooks(git, scratch, hooks, draft) : draft)
}
