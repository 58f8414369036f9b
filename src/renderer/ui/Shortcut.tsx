import type { ReactElement } from 'react'
import type { CommandId } from '@shared/commands'
import { useShortcut } from '../keys/bindings'

export function Shortcut({ command }: { command: CommandId }): ReactElement | null {
  const label = useShortcut(command)
  return label ? (
    <kbd className="ml-auto shrink-0 pl-3 font-sans text-xs font-normal text-faint">{label}</kbd>
  ) : null
}
