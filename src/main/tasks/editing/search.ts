import type { Params, Result } from '@shared/contract'
import { MusterError } from '@shared/errors'
import type { FileMatch } from '@shared/file-contract'
import { LIMITS, MiB } from '@shared/limits'
import { fields } from '../../git/git'
import type { Git } from '../../git/git'
import { findPlace } from './places'
import type { Ground } from './places'

const LONGEST_MS = 20_000
const MOST_PRINTED_BYTES = 64 * MiB
const SHOWN_BYTES = 400
const BYTES_BEFORE_MATCH = 60
/** Of tracked files that an ignore rule covers. Windows limits a command line to 32,000 characters. */
const PATHS_IN_A_RUN = 100
/** Or only ASCII letters would match in either case. */
const LOCALE = { LC_ALL: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8' }
/** Without the index it also reads new files and submodules, and works outside a repository. */
const GREP = ['-c', 'grep.fullName=false', 'grep', '--no-index', '--no-recurse-submodules']
const PRINTING = ['-z', '-n', '--column', '-I', '--no-color', '--no-textconv']

function shownPart(line: Buffer, column: number): string {
  if (line.length <= SHOWN_BYTES) return line.toString().replace(/^\ufeff|\r$/g, '')
  const from = Math.max(0, column - 1 - BYTES_BEFORE_MATCH)
  // The cuts may fall inside characters.
  const part = line.toString('utf8', from, from + SHOWN_BYTES).replace(/^\ufffd+|[\ufffd\r]+$/g, '')
  return `${from > 0 ? '…' : ''}${part}${from + SHOWN_BYTES < line.length ? '…' : ''}`
}

/** Reads `path NUL line NUL column NUL text LF`, as far as that is whole. */
export function* parseMatches(output: Buffer): Generator<FileMatch> {
  let at = 0
  const upTo = (end: number): Buffer | undefined => {
    const index = output.indexOf(end, at)
    const field = index < 0 ? undefined : output.subarray(at, index)
    at = index < 0 ? output.length : index + 1
    return field
  }
  for (;;) {
    const [path, line, column, text] = [upTo(0), upTo(0), upTo(0), upTo(0x0a)]
    if (!path || !line || !column || !text) return
    yield { path: path.toString(), line: Number(line), text: shownPart(text, Number(column)) }
  }
}

/** The user's `git grep`, which is stopped as soon as it has found enough. It follows no link. */
export async function searchFiles(
  git: Git,
  { root, isGit }: Ground,
  { query, matchCase, wholeWord, regex }: Params<'files.search'>,
  unwanted: AbortSignal,
): Promise<Result<'files.search'>> {
  const enough = new AbortController()
  const signal = AbortSignal.any([enough.signal, unwanted, AbortSignal.timeout(LONGEST_MS)])
  const manner = [regex ? '-E' : '-F', matchCase ? [] : '-i', wholeWord ? '-w' : []].flat()
  const grep = [...GREP, ...PRINTING, ...manner, '-f', '-']
  const matches: FileMatch[] = []
  let [lines, bytes] = [0, 0]

  async function run(where: string[], env = {}): Promise<void> {
    const chunks: Buffer[] = []
    const onOutput = (chunk: Buffer): void => {
      if (signal.aborted) return
      chunks.push(chunk)
      for (let at = chunk.indexOf(0x0a); at >= 0; at = chunk.indexOf(0x0a, at + 1)) lines++
      if ((bytes += chunk.length) > MOST_PRINTED_BYTES || lines > LIMITS.searchMatches) enough.abort()
    }
    const options = { input: query, env: { ...LOCALE, ...env }, signal, onOutput }
    const result = await git(root, [...grep, ...where], { ...options, allow: 'any' }).catch(
      (error: unknown) => {
        if (!signal.aborted) throw error
      },
    )
    if (result && result.code > 1) {
      const reason = result.stderr.trim().split(': ').at(-1)
      throw regex && result.stderr.includes(query)
        ? new MusterError('invalid', `That is not a regular expression: ${reason}.`)
        : new MusterError('failed', `The search failed: ${reason}.`, { output: result.stderr })
    }
    // What was seen on the way may have a warning in it, so every path is checked.
    const found = Map.groupBy(parseMatches(result?.bytes ?? Buffer.concat(chunks)), ({ path }) => path)
    for (const [path, own] of found)
      if (!/^(warning|error): /.test(path) && findPlace(root, path)) for (const one of own) matches.push(one)
  }

  const covered = isGit
    ? fields(await git(root, ['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']))
    : []
  await run(['--exclude-standard', '--', '.', ...(isGit ? [] : [':(exclude,glob)**/node_modules/**'])])
  for (let at = 0; at < covered.length && !signal.aborted; at += PATHS_IN_A_RUN)
    await run(['--no-exclude-standard', '--', ...covered.slice(at, at + PATHS_IN_A_RUN)], {
      GIT_LITERAL_PATHSPECS: '1',
    })
  return { matches: matches.slice(0, LIMITS.searchMatches), isCut: signal.aborted }
}
