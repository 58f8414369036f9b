import type { ReactElement } from 'react'
import { CopyButton } from './CopyButton'

export function CopyableCommand({ command }: { command: string }): ReactElement {
  return (
    <span className="flex min-w-0 items-center gap-1">
      <code className="truncate font-mono text-xs text-soft select-text phone:wrap-anywhere phone:whitespace-normal">
        {command}
      </code>
      <CopyButton label={`Copy "${command}"`} text={command} />
    </span>
  )
}
