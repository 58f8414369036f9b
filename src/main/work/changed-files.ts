import { isAbsolute, relative, sep } from 'node:path'
import { fields } from '../git/git'
import { isWithin } from '../store/paths'
import type { TaskContext } from '../tasks/context'
import type { Briefing } from '../transcripts/documents'

const MOST_FILES_NAMED = 100

async function changedFiles({ store, git }: TaskContext, cwd: string): Promise<string[]> {
  const base = store.tasks.all().find(({ path }) => path === cwd)?.base ?? 'HEAD'
  const list = (args: string[]): Promise<string[]> => git(cwd, args).then(fields, () => [])
  const lists = await Promise.all([
    list(['diff', '--name-only', '-z', '--relative', '--merge-base', base, '--']),
    list(['ls-files', '-z', '--others', '--exclude-standard']),
  ])
  return lists.flat()
}

/** A brief, with the files that git or its conversation says were changed. */
export async function withChangedFiles(
  context: TaskContext,
  cwd: string,
  { text, edited }: Briefing,
): Promise<string> {
  const files = [
    ...new Set([
      ...(await changedFiles(context, cwd)),
      ...edited.map((path) =>
        isAbsolute(path) && isWithin(cwd, path) ? relative(cwd, path).replaceAll(sep, '/') : path,
      ),
    ]),
  ]
  const named = files.slice(0, MOST_FILES_NAMED).map((path) => `- ${path}`)
  if (files.length > named.length) named.push(`- and ${files.length - named.length} more`)
  return files.length > 0 ? `${text}\n\n## Changed files\n\n${named.join('\n')}` : text
}
