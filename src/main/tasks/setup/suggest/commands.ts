import { join } from 'node:path'
import { messageOf } from '@shared/errors'
import type { Commands, Folder } from './folder'
import { TOOLCHAINS } from './toolchains'

/** A name from the repository goes into a command only if no shell reads anything into it. */
const PLAIN_NAME = /^\w[\w.-]*$/
const NO_PART =
  /^(docs?|examples?|samples?|demos?|(__)?tests?(__)?|testdata|fixtures|e2e|bench\w*|fuzz|vendor|third.party|node_modules|templates?|website)$/i
const MOST_PARTS = 5

function inside(name: string, { setup = [], check = [], run = [] }: Commands): Commands {
  const there = (commands: string[]): string[] =>
    commands.length > 0 ? [`cd ${name}`, ...commands, 'cd ..'] : []
  return { setup: there(setup), check: there(check), run: there(run).slice(0, -1) }
}

/** A toolchain that the project's own folder lacks is looked for one level down, as in `web` beside `server`. */
export function suggestCommands(
  project: Folder,
  subfolders: string[],
): { commands: Required<Commands>; problems: string[] } {
  const problems: string[] = []
  const names = subfolders.filter((name) => PLAIN_NAME.test(name) && !NO_PART.test(name))
  const [own, parts]: [Commands[], Commands[]] = [[], []]
  for (const toolchain of TOOLCHAINS) {
    const look = (folder: Folder): Commands | undefined => {
      try {
        return toolchain(folder)
      } catch (error) {
        problems.push(messageOf(error))
        return {}
      }
    }
    const found = look(project)
    if (found) own.push(found)
    for (const name of found ? [] : names) {
      const has = (file: string): boolean => project.has(`${name}/${file}`)
      const part = look({ ...project, path: join(project.path, name), has })
      if (part) parts.push(inside(name, part))
    }
  }
  if (parts.length > MOST_PARTS)
    problems.push(`${parts.length} folders have packages of their own, and only ${MOST_PARTS} are proposed.`)
  const all = [...own, ...parts.slice(0, MOST_PARTS)]
  const commands = {
    setup: all.flatMap(({ setup = [] }) => setup),
    check: all.flatMap(({ check = [] }) => check),
    run: all.find(({ run }) => run?.length)?.run ?? [],
  }
  return { commands, problems }
}
