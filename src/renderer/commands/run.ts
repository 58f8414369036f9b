import { COMMANDS } from '@shared/commands'
import type { CommandId } from '@shared/commands'
import type { MenuEntry } from '../ui/Menu'
import { attempt } from '../ui/overlays'

/** Returns what the command would do now, or nothing where it does not apply. */
export type Resolver = () => (() => unknown) | undefined

/** Filled in at start-up, so that any view can name a command without importing what it opens. */
export const resolvers: Partial<Record<CommandId, Resolver>> = {}

export const canRun = (id: CommandId): boolean => resolvers[id]?.() !== undefined

export function runCommand(id: CommandId): void {
  attempt(() => resolvers[id]?.()?.())
}

export function commandEntry(id: CommandId): Exclude<MenuEntry, 'separator'> {
  return { label: COMMANDS[id].title, shortcut: id, isDisabled: !canRun(id), run: () => runCommand(id) }
}
