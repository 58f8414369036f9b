import { Check, Copy } from 'lucide-react'
import { useState } from 'react'
import type { ReactElement } from 'react'
import { IconButton } from './Button'
import { desktop } from './desktop'
import { attempt } from './overlays'

interface Props {
  label: string
  text: string
  className?: string
}

export function CopyButton({ label, text, className }: Props): ReactElement {
  const [isCopied, setCopied] = useState(false)
  return (
    <IconButton
      label={label}
      className={className}
      onPointerLeave={() => setCopied(false)}
      onBlur={() => setCopied(false)}
      onClick={() => attempt(() => desktop.writeClipboard(text).then(() => setCopied(true)))}
    >
      {isCopied ? <Check /> : <Copy />}
    </IconButton>
  )
}
