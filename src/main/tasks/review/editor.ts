import { basename, isAbsolute, relative, resolve } from 'node:path'
import { MusterError } from '@shared/errors'
import { splitWords } from '@shared/words'
import type { Processes } from '../../processes/processes'

/** Tried in this order, each with its way to name a line. */
const EDITORS: Record<string, string[]> = {
  code: ['--goto', '{file}:{line}'],
  cursor: ['--goto', '{file}:{line}'],
  zed: ['{file}:{line}'],
  subl: ['{file}:{line}'],
  idea: ['--line', '{line}', '{file}'],
}

/** The command for a file, or without a line for a folder. Each argument stays one argument, whatever the path holds. */
function editorCommand([program = '', ...own]: string[], file: string, line?: number): string[] {
  const known = line === undefined ? undefined : EDITORS[basename(program).replace(/\.(exe|cmd)$/i, '')]
  const args = own.some((arg) => arg.includes('{file}')) ? own : [...own, ...(known ?? ['{file}'])]
  return [
    program,
    ...args.map((arg) =>
      arg.replace(/\{(file|line)\}/g, (_, name) => (name === 'file' ? file : String(line ?? 1))),
    ),
  ]
}

/** Never the system's own opener, which would run a file that an agent wrote. */
export async function openInEditor(
  processes: Processes,
  setting: string,
  root: string,
  path?: string,
  line = 1,
): Promise<void> {
  const file = resolve(root, path ?? '')
  if (/^\.\.($|[\\/])/.test(relative(root, file)) || isAbsolute(relative(root, file)))
    throw new MusterError('invalid', `${path} is outside the task.`)
  const found = setting ? [] : await Promise.all(Object.keys(EDITORS).map((name) => processes.find(name)))
  const editor = setting
    ? splitWords(setting, process.platform)
    : found.filter((one) => one !== undefined).slice(0, 1)
  if (editor.length === 0)
    throw new MusterError(
      'not_found',
      `None of ${Object.keys(EDITORS).join(', ')} is on your PATH. Name your editor in the settings.`,
    )
  const child = await processes.start({
    label: 'editor',
    lifetime: 'one-shot',
    cwd: root,
    command: editorCommand(editor, file, path ? line : undefined),
  })
  // It is the user's from here on, and outlives Muster.
  child.tree.release()
  child.stdin.end()
  for (const output of [child.stdout, child.stderr]) output.resume()
}
