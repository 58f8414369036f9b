import { randomUUID } from 'node:crypto'
import { rmSync, statSync } from 'node:fs'
import { join, posix } from 'node:path'
import { fields } from '../../../git/git'
import type { Git } from '../../../git/git'
import { foldersOf } from '../../../git/raw-path'
import { readConfigText } from '../../../store/config-file'
import { replaceFile } from '../../../store/files'

const ENV_FILE = /^\.env(?!.*(~|\.(bak|backup|old|orig|sw[op]))$)/

/** A folder of that name is a Python environment, which works only where it was made. */
export const envFilesAmong = (root: string, ignored: string[]): string[] =>
  ignored.filter(
    (path) =>
      ENV_FILE.test(posix.basename(path)) && statSync(join(root, path), { throwIfNoEntry: false })?.isFile(),
  )

/** What `.worktreeinclude` names and git ignores. It is written like `.gitignore`, so git does the matching. */
export async function includedAmong(
  git: Git,
  root: string,
  ignored: string[],
  scratchFolder: string,
): Promise<string[]> {
  const rules = readConfigText(join(root, '.worktreeinclude')).replace(/\r\n?/g, '\n')
  if (!rules.trim()) return []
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
    const entries = new Set(ignored)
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

/** A pattern for `copy` that matches this path. What a class cannot hold becomes a wildcard. */
export const literalPattern = (path: string): string =>
  path.replace(/[*?[(]|[\\{}]|^\s|\s$|^~(?=\/)|(?<=^\w):/g, (mark) =>
    /[*?[(~:]/.test(mark) ? `[${mark}]` : '?',
  )
