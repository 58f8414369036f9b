import type { ReactElement } from 'react'
import { shortcutLabel } from '@shared/commands'
import type { CommandId } from '@shared/commands'
import { desktop } from '../desktop'

export const shortcutOf = (command: CommandId): string | undefined => shortcutLabel(command, desktop.platform)

export function Shortcut({ command }: { command: CommandId }): ReactElement | null {
  const label = shortcutOf(command)
  return label ? (
    <kbd className="ml-auto shrink-0 pl-3 font-sans text-xs font-normal text-faint">{label}</kbd>
  ) : null
}
