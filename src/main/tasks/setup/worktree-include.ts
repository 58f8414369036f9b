import { randomUUID } from 'node:crypto'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { fields } from '../../git/git'
import { foldersOf } from '../../git/raw-path'
import { readStatus } from '../../git/status'
import { readConfigText } from '../../store/config-file'
import { replaceFile } from '../../store/files'
import type { TaskContext } from '../context'

/** As an entry of `copy`, it stands for what that file matches. */
export const INCLUDE_FILE = '.worktreeinclude'

/** What `.worktreeinclude` names and git ignores. It is written like `.gitignore`, so git does the matching. */
export async function includedIn(
  { git, scratchFolder }: Pick<TaskContext, 'git' | 'scratchFolder'>,
  root: string,
): Promise<string[]> {
  const rules = readConfigText(join(root, INCLUDE_FILE)).replace(/\r\n?/g, '\n')
  if (!rules) return []
  // Git reads only UTF-8, and lines that end in a line feed.
  const file = join(scratchFolder, `include-${randomUUID()}`)
  replaceFile(file, rules)
  const list = async (...flags: string[]): Promise<string[]> =>
    fields(await git(root, ['ls-files', '-z', '--others', '--ignored', `--exclude-from=${file}`, ...flags]))
  try {
    const [files, collapsed] = [await list(), await list('--directory')]
    // A folder that merely happens to hold nothing else is listed along with its content.
    const opened = new Set(collapsed.flatMap((path) => foldersOf(path.replace(/\/$/, ''))))
    const whole = new Set(collapsed.filter((path) => !opened.has(path.slice(0, -1))))
    const entries = new Set((await readStatus(git, root)).ignored)
    const isIgnored = (path: string): boolean => [...foldersOf(path), path].some((one) => entries.has(one))
    const namesPackages = /^(?![#!]).*node_modules/m.test(rules)
    const outermost = files
      // What ends in a slash is another checkout.
      .filter((path) => !path.endsWith('/') && isIgnored(path))
      .filter((path) => namesPackages || !path.split('/').includes('node_modules'))
      .map((path) => foldersOf(path).find((folder) => whole.has(`${folder}/`) && isIgnored(folder)) ?? path)
    return [...new Set(outermost)]
  } finally {
    rmSync(file, { force: true })
  }
}
