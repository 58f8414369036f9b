import { COMMANDS } from '@shared/commands'
import type { CommandId } from '@shared/commands'
import type { MenuEntry } from '@/ui/Menu'
import { attempt } from '@/ui/overlays'
import { resolversOf } from '../registry'

function resolve(id: CommandId): (() => unknown) | undefined {
  for (const resolver of resolversOf(id)) {
    const run = resolver()
    if (run) return run
  }
  return undefined
}

export const canRun = (id: CommandId): boolean => resolve(id) !== undefined

/** Any view can name a command, whichever feature carries it out. */
export function runCommand(id: CommandId): void {
  attempt(() => resolve(id)?.())
}

export function commandEntry(id: CommandId): Exclude<MenuEntry, 'separator'> {
  return { label: COMMANDS[id].title, shortcut: id, isDisabled: !canRun(id), run: () => runCommand(id) }
}
