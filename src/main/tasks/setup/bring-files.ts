import { readFileSync } from 'node:fs'
import { join, posix, relative, resolve, sep } from 'node:path'
import type { Task } from '@shared/model'
import { someOf } from '@shared/text'
import { raw, rawFields, readable, within } from '../../git/raw-path'
import type { RawPath } from '../../git/raw-path'
import { gitFolderOf } from '../../git/worktree'
import type { TaskContext } from '../context'
import { ignoredUnder, isRulesFile } from '../files/ignored'
import { copyFiles, literalPattern } from './copy-files'
import { INCLUDE_FILE, includedIn } from './worktree-include'

const NAMED = 5
const NOT_COPIED = 'Not copied, because this branch does not ignore it:'

export const isCopyWarning = (text: string): boolean => text.startsWith(NOT_COPIED)

/** The roots of the user's checkout and of the worktree. */
type Roots = Record<'from' | 'to', string>

/** Git would take these for the task's work: what only the user's checkout ignores, and what only that one tracks. */
async function unfitAmong(
  context: TaskContext,
  { from, to }: Roots,
  paths: RawPath[],
): Promise<Record<'secret' | 'tracked', RawPath[]>> {
  if (paths.length === 0 || !gitFolderOf(from)) return { secret: [], tracked: [] }
  const tracked = new Set(rawFields(await context.git(from, ['ls-files', '-z'])))
  const rules = paths.filter((path) => isRulesFile(path) && !tracked.has(path))
  const incoming = new Map(rules.map((path) => [path, readFileSync(within(from, path))]))
  const ignored = await ignoredUnder(context, to, incoming, paths)
  const exposed = paths.filter((path) => !ignored.has(path))
  // The rules come along in any case, since they have been counted on.
  const untracked = exposed.filter((path) => !tracked.has(path) && !incoming.has(path))
  return {
    secret: [...(await ignoredUnder(context, from, new Map(), untracked))],
    tracked: exposed.filter((path) => tracked.has(path)),
  }
}

/** Does a project's `copy` for a task's worktree, or for the one at `root` that stands in for it. Returns warnings. */
export async function bringFiles(
  context: TaskContext,
  { projectId, path, worktree = path }: Task,
  patterns: string[],
  { root = worktree, signal }: { root?: string; signal: AbortSignal },
): Promise<string[]> {
  const project = context.store.projects.get(projectId).path
  const roots = { from: resolve(project, relative(path, worktree)), to: root }
  const secrets = new Set<string>()
  const copy = (source: string, folder: string, some: string[]): Promise<void> => {
    const fromRoot = (file: string): RawPath => raw(join(folder, file).replaceAll(sep, posix.sep))
    const choose = async (files: string[]): Promise<string[]> => {
      const { secret, tracked } = await unfitAmong(context, roots, files.map(fromRoot))
      for (const file of secret) secrets.add(readable(file))
      const unfit = new Set([...secret, ...tracked])
      return files.filter((file) => !unfit.has(fromRoot(file)))
    }
    return copyFiles(source, join(root, folder), some, { signal, choose })
  }
  const own = patterns.filter((pattern) => pattern !== INCLUDE_FILE)
  await copy(project, relative(worktree, path), own)
  if (patterns.includes(INCLUDE_FILE))
    await copy(roots.from, '', (await includedIn(context, roots.from)).map(literalPattern))
  if (secrets.size === 0) return []
  return [
    `${NOT_COPIED} ${someOf([...secrets], NAMED)}. Add the rule to the task’s .gitignore, then run its set-up again.`,
  ]
}
