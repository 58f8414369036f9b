import type { ReactElement } from 'react'
import { create } from 'zustand'
import type { CommandId } from '@shared/commands'

/** How each command's keys are written, if it has any. */
export const useShortcuts = create<Partial<Record<CommandId, string>>>(() => ({}))

export const useShortcut = (command: CommandId): string | undefined =>
  useShortcuts((labels) => labels[command])

export function Shortcut({ command }: { command: CommandId }): ReactElement | null {
  const label = useShortcut(command)
  return label ? (
    <kbd className="ml-auto shrink-0 pl-3 font-sans text-xs font-normal text-faint">{label}</kbd>
  ) : null
}
