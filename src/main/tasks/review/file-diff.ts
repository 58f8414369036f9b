// One file's changes between two trees, as a review shows them.
import type { Params, Result } from '@shared/contract'
import { KiB, MiB } from '@shared/limits'
import { patchOf } from '../../git/diff-tree'
import { isInGitCrypt } from '../../git/filters'
import type { Git } from '../../git/git'
import { raw } from '../../git/raw-path'
import { hunksOf } from '../../providers/actions'

const LARGE_PATCH = 400 * KiB
const HUGE_PATCH = 2.5 * MiB
const HUGE_FILE_BYTES = 32 * MiB

type File = Pick<Params<'review.diff'>, 'path' | 'oldPath'>
export const pathsOf = ({ path, oldPath }: File): string[] => (oldPath ? [oldPath, path] : [path])

/** git-crypt's files are binary to git, and text to the user. */
export async function readablePatch(
  git: Git,
  root: string,
  file: File & Pick<Params<'review.diff'>, 'from' | 'to' | 'ignoreWhitespace'>,
): Promise<{ patch: string; isEncrypted: boolean }> {
  const read = (asText: boolean): Promise<string> =>
    patchOf(git, root, file.from, file.to, pathsOf(file), { asText, ignoreWhitespace: file.ignoreWhitespace })
  const plain = await read(false)
  const isEncrypted = /^Binary files /m.test(plain) && (await isInGitCrypt(git, root, raw(file.path)))
  return { patch: isEncrypted ? await read(true) : plain, isEncrypted }
}

async function countLines(
  git: Git,
  root: string,
  tree: string,
  path: string,
  isEncrypted: boolean,
): Promise<number> {
  const { bytes } = await git(root, ['cat-file', isEncrypted ? '--filters' : 'blob', `${tree}:${path}`])
  let count = 0
  for (let start = 0; start < bytes.length; count++) start = bytes.indexOf(10, start) + 1 || bytes.length
  return count
}

export async function diffOfFile(
  git: Git,
  root: string,
  request: Omit<Params<'review.diff'>, 'taskId'>,
): Promise<Result<'review.diff'>> {
  const { from, to, path, oldPath = path, evenIfLarge, ignoreWhitespace } = request
  const sizes = await git(root, ['cat-file', '--batch-check=%(objectsize)', '-z'], {
    input: `${from}:${oldPath}\0${to}:${path}\0`,
  })
  if (sizes.text.split('\n').some((size) => Number(size) > HUGE_FILE_BYTES))
    return { patch: '', withheld: 'huge' }

  const { patch: whole, isEncrypted } = await readablePatch(git, root, request)
  const hasHunks = /^@@/m.test(whole)
  const header = hasHunks ? whole.slice(0, whole.search(/^@@/m)) : whole
  if (/^Binary files /m.test(header)) return { patch: '', withheld: 'binary' }
  if (whole.length > (evenIfLarge ? HUGE_PATCH : LARGE_PATCH))
    return { patch: '', withheld: whole.length > HUGE_PATCH ? 'huge' : 'large' }
  const [, oldMode, newMode] = /^old mode (\d+)\nnew mode (\d+)/m.exec(header) ?? []
  // A patch ends with three unchanged lines, unless the file ends first.
  const mayGoOn = hasHunks ? /(\n [^\n]*){3}$/.test(whole) : ignoreWhitespace && /\n\d+$/.test(sizes.text)
  return {
    patch: hasHunks ? hunksOf(whole) : '',
    lineCount: mayGoOn ? await countLines(git, root, to, path, isEncrypted) : undefined,
    ignoreWhitespace,
    note: oldMode && `Its mode changed from ${oldMode} to ${newMode}.`,
  }
}
