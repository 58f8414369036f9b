import pLimit from 'p-limit'
import type { EngineClient } from '@shared/client'
import type { Result } from '@shared/contract'
import type { Task } from '@shared/model'
import type { Scope } from '@shared/review'
import { plural, someOf } from '@shared/text'
import { CliError } from './exit'
import { hasStyles, print, printJson, printable, warn } from './output'
import type { Output } from './output'

const PATCHES_AT_ONCE = 4
const MOST_NAMED = 5
const COLOURS: Record<string, number> = { '+': 32, '-': 31, '@': 36 }
const WITHHELD = {
  binary: 'It is binary.',
  large: 'It is too large to show.',
  huge: 'It is too large to show.',
}

export interface DiffOptions extends Output {
  stat?: boolean
  scope?: Scope
  landed?: boolean
  commit?: string
}

type ChangedFile = Result<'landings.changes'>['files'][number]
type Patch = Result<'landings.diff'>
type Patched = ChangedFile & Patch

interface Compared {
  changes: { files: ChangedFile[]; moreFiles: number }
  patchOf: (file: ChangedFile) => Promise<Patch>
}

/** A name with a line break could pose as part of the patch. */
const quoted = (path: string): string => (/[\p{Cc}"\\]/u.test(path) ? JSON.stringify(path) : path)

const nameOf = ({ path, oldPath }: ChangedFile): string =>
  oldPath ? `${quoted(oldPath)} => ${quoted(path)}` : quoted(path)

function formatStat(files: ChangedFile[]): string {
  const total = (side: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[side], 0)
  const sizeOf = ({ isBinary, added, removed }: ChangedFile): string =>
    isBinary ? 'binary' : `+${added} -${removed}`
  const width = Math.max(0, ...files.map((file) => sizeOf(file).length))
  return [
    ...files.map((file) => `${file.status.padEnd(8)}  ${sizeOf(file).padEnd(width)}  ${nameOf(file)}`),
    `${plural(files.length, 'file')}, +${total('added')} -${total('removed')}`,
  ].join('\n')
}

function formatPatch(file: Patched): string {
  const { path, oldPath = path, status, patch, withheld, note } = file
  const summary = [`${nameOf(file)}: ${status}.`, withheld && WITHHELD[withheld], note]
    .filter(Boolean)
    .join(' ')
  if (!patch) return `# ${summary}`
  return [
    ...(note ? [`# ${summary}`] : []),
    `--- ${status === 'added' ? '/dev/null' : quoted(`a/${oldPath}`)}`,
    `+++ ${status === 'deleted' ? '/dev/null' : quoted(`b/${path}`)}`,
    patch.replace(/\n$/, ''),
  ].join('\n')
}

function forTerminal(patch: string): string {
  const lines = patch.split(/\r?\n/).map(printable)
  if (!hasStyles()) return lines.join('\n')
  return lines
    .map((line) => {
      const colour = COLOURS[line.charAt(0)]
      return colour ? `\x1b[${colour}m${line}\x1b[m` : line
    })
    .join('\n')
}

async function presentChanges(
  client: EngineClient,
  { id: taskId }: Task,
  { scope }: DiffOptions,
): Promise<Compared> {
  const changes = await client.call('review.changes', { taskId, scope })
  const { leftOut, from, to } = changes
  if (leftOut.length > 0) warn(`Not compared: ${someOf(leftOut, MOST_NAMED)}.`)
  return {
    changes,
    patchOf: ({ path, oldPath }) =>
      client.call('review.diff', { taskId, from, to, path, oldPath, evenIfLarge: true }),
  }
}

async function landedChanges(
  client: EngineClient,
  { id: taskId, title }: Task,
  options: DiffOptions,
): Promise<Compared> {
  const start = options.commit?.toLowerCase() ?? ''
  const { events } = await client.call('tasks.timeline', { id: taskId })
  const commit = events.findLast(({ receipt }) => receipt?.commit.startsWith(start))?.receipt?.commit
  if (!commit) throw new CliError('notFound', `Muster has not landed "${title}"${start && ` as ${start}`}.`)
  return {
    changes: await client.call('landings.changes', { taskId, commit }),
    patchOf: ({ path, oldPath }) => client.call('landings.diff', { taskId, commit, path, oldPath }),
  }
}

export async function printDiff(client: EngineClient, task: Task, options: DiffOptions): Promise<void> {
  const compare = options.landed || options.commit ? landedChanges : presentChanges
  const { changes, patchOf } = await compare(client, task, options)
  const { files, moreFiles } = changes
  if (moreFiles > 0) warn(`Not shown: ${plural(moreFiles, 'more file')}.`)
  if (options.stat) return print(options, changes, formatStat(files))

  const limit = pLimit(PATCHES_AT_ONCE)
  const withPatch = async (file: ChangedFile): Promise<Patched> => ({ ...file, ...(await patchOf(file)) })
  const patched = await Promise.all(files.map((file) => limit(withPatch, file)))
  if (options.json) return printJson({ ...changes, files: patched })
  // A file or a pipe gets the lines as they are, as it does from git.
  for (const patch of patched.map(formatPatch))
    process.stdout.write(`${process.stdout.isTTY ? forTerminal(patch) : patch}\n`)
}
