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

/** With the file's headers. `asText` has the file's diff driver convert both sides first. */
export async function patchOf(
  git: Git,
  cwd: string,
  from: string,
  to: string,
  paths: string[],
  asText = false,
): Promise<string> {
  return (
    await git(cwd, [...PLAINLY, ...(asText ? ['--textconv'] : []), '-p', '-U3', from, to, '--', ...paths], {
      env: { GIT_LITERAL_PATHSPECS: '1' },
    })
  ).text
}

/** The new content of a file with one hunk of its patch taken back. Nothing, if there is no such hunk. */
export function withoutHunk(before: string, after: string, patch: string, index: number): string | undefined {
  const header = [...patch.matchAll(/(?<=^|\n)@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g)][index]
  if (!header) return undefined
  // An empty range names the line before it.
  const range = (start = '', count = '1'): [number, number] => [
    Number(start) - Number(count !== '0'),
    Number(start) - Number(count !== '0') + Number(count),
  ]
  const [[oldStart, oldEnd], [newStart, newEnd]] = [range(header[1], header[2]), range(header[3], header[4])]
  const [oldLines, newLines] = [before.split(/(?<=\n)/), after.split(/(?<=\n)/)]
  return [
    ...newLines.slice(0, newStart),
    ...oldLines.slice(oldStart, oldEnd),
    ...newLines.slice(newEnd),
  ].join('')
}
