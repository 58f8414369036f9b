import { Check, Copy } from 'lucide-react'
import { useState } from 'react'
import type { ReactElement } from 'react'
import { desktop } from '../desktop'
import { IconButton } from './Button'
import { attempt } from './overlays'

export function CopyableCommand({ command }: { command: string }): ReactElement {
  const [isCopied, setCopied] = useState(false)
  return (
    <span className="flex min-w-0 items-center gap-1" onPointerLeave={() => setCopied(false)}>
      <code className="truncate font-mono text-xs text-soft select-text">{command}</code>
      <IconButton
        label={`Copy "${command}"`}
        onClick={() => attempt(() => desktop.writeClipboard(command).then(() => setCopied(true)))}
      >
        {isCopied ? <Check /> : <Copy />}
      </IconButton>
    </span>
  )
}
