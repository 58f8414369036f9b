import type { ChangedFile } from '@shared/review'
import type { Git } from './git'

const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' }
const PLAINLY = ['diff-tree', '-r', '-M', '--no-ext-diff', '--no-textconv', '--no-color']

/** Reads `--raw --numstat -z`, which lists every file in the first form and then again in the second. */
export function parseChanges(output: string): Omit<ChangedFile, 'viewed'>[] {
  const parts = output.split('\0')
  const files: Omit<ChangedFile, 'viewed'>[] = []
  let at = 0
  while (parts[at]?.startsWith(':')) {
    const [, mode, , object, letters = ''] = (parts[at++] ?? '').split(' ')
    const oldPath = letters.startsWith('R') ? parts[at++] : undefined
    const status = STATUSES[letters.charAt(0)] ?? 'modified'
    files.push({
      path: parts[at++] ?? '',
      oldPath,
      status,
      added: 0,
      removed: 0,
      isBinary: false,
      version: `${mode}-${object}`,
    })
  }
  for (const file of files) {
    const [added, removed] = (parts[at] ?? '').split('\t')
    Object.assign(file, { added: Number(added) || 0, removed: Number(removed) || 0, isBinary: added === '-' })
    at += file.oldPath === undefined ? 1 : 3
  }
  return files
}

export async function changedFiles(
  git: Git,
  cwd: string,
  from: string,
  to: string,
): Promise<Omit<ChangedFile, 'viewed'>[]> {
  return parseChanges(
    (await git(cwd, [...PLAINLY, '--raw', '--numstat', '--no-abbrev', '-z', from, to])).text,
  )
}

export interface PatchOptions {
  /** Has the file's diff driver convert both sides first. */
  asText?: boolean
  ignoreWhitespace?: boolean
}

/** With the file's headers. */
export async function patchOf(
  git: Git,
  cwd: string,
  from: string,
  to: string,
  paths: string[],
  { asText, ignoreWhitespace }: PatchOptions = {},
): Promise<string> {
  const flags = [...(asText ? ['--textconv'] : []), ...(ignoreWhitespace ? ['--ignore-all-space'] : [])]
  return (
    await git(cwd, [...PLAINLY, ...flags, '-p', '-U3', from, to, '--', ...paths], {
      env: { GIT_LITERAL_PATHSPECS: '1' },
    })
  ).text
}
