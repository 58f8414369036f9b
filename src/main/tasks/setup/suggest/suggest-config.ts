import { existsSync, statSync } from 'node:fs'
import { join, posix, resolve } from 'node:path'
import type { Project } from '@shared/model'
import { MOST_CONFIG_ITEMS } from '@shared/project-config'
import type { Suggestion } from '@shared/project-config'
import { fields } from '../../../git/git'
import { foldersOf } from '../../../git/raw-path'
import { findRepository } from '../../../git/rev-parse'
import { readStatus } from '../../../git/status'
import { requireFolder } from '../../context'
import type { TaskContext } from '../../context'
import { literalPattern } from '../copy-files'
import { INCLUDE_FILE } from '../worktree-include'
import { suggestCommands } from './commands'

type Tools = Pick<TaskContext, 'git'>

const { platform } = process

const withoutEmpty = (lists: Record<string, string[]>): Suggestion['values'] =>
  Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0))

const ENV_FILE = /^\.env(?!.*(~|\.(bak|backup|old|orig|sw[op]))$)/

/** A folder of that name is a Python environment, which works only where it was made. */
const envFilesAmong = (root: string, ignored: string[]): string[] =>
  ignored.filter(
    (path) =>
      ENV_FILE.test(posix.basename(path)) && statSync(join(root, path), { throwIfNoEntry: false })?.isFile(),
  )

async function suggestCopies(
  { git }: Tools,
  root: string,
  prefix: string,
): Promise<{ copy: string[]; problems: string[] }> {
  const { ignored } = await readStatus(git, root)
  const paths = envFilesAmong(root, ignored).filter((path) => path.startsWith(prefix))
  const all = [
    ...(existsSync(join(root, INCLUDE_FILE)) ? [INCLUDE_FILE] : []),
    ...paths.map((path) => literalPattern(path.slice(prefix.length))),
  ]
  const tooMany = `${paths.length} ignored files should be copied, and not all are proposed. Write a pattern for them in "copy".`
  return { copy: all.slice(0, MOST_CONFIG_ITEMS), problems: all.length > MOST_CONFIG_ITEMS ? [tooMany] : [] }
}

/** Proposes a `muster.json` from what a project holds. It only reads, and no text of the project's becomes a command. */
export async function suggestConfig(tools: Tools, project: Project): Promise<Suggestion> {
  requireFolder(project)
  const { path } = project
  const repository = await findRepository(tools.git, path)
  const ask = async (cwd: string, ...args: string[]): Promise<string> => (await tools.git(cwd, args)).text
  if (!repository || (await ask(path, 'rev-parse', '--is-inside-work-tree')) !== 'true') {
    // There is no worktree to set up, or no files to go by.
    const has = (name: string): boolean => existsSync(join(path, name))
    const { commands, problems } = suggestCommands({ path, root: path, platform, has }, [])
    return { values: withoutEmpty({ run: commands.run }), problems }
  }

  const { prefix } = repository
  const root = resolve(path, '../'.repeat(foldersOf(prefix).length))
  const tracked = fields(await tools.git(root, ['ls-files', '-z']))
  const known = new Set(tracked)
  const has = (name: string): boolean => known.has(posix.join(prefix, name))
  const subfolders = new Set(
    tracked.flatMap((file) =>
      file.startsWith(prefix) ? foldersOf(file.slice(prefix.length)).slice(0, 1) : [],
    ),
  )
  const { commands, problems } = suggestCommands({ path, root, platform, has }, [...subfolders])
  const copies = await suggestCopies(tools, root, prefix)
  return {
    values: withoutEmpty({ copy: copies.copy, ...commands }),
    problems: [...problems, ...copies.problems],
  }
}
