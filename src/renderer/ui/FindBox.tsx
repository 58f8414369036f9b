import { ChevronDown, ChevronUp, X } from 'lucide-react'
import { useEffect, useRef } from 'react'
import type { ReactElement } from 'react'
import { IconButton } from './Button'

interface Props {
  label: string
  /** Changes each time that the user asks to find. */
  request: number
  query: string
  /** Negative when it is not known. */
  index: number
  count: number
  onQuery: (query: string) => void
  onStep: (step: -1 | 1) => void
  onClose: () => void
}

export function FindBox({
  label,
  request,
  query,
  index,
  count,
  onQuery,
  onStep,
  onClose,
}: Props): ReactElement {
  const input = useRef<HTMLInputElement>(null)
  useEffect(() => {
    if (request > 0) input.current?.select()
  }, [request])

  return (
    <div
      role="search"
      className="floating absolute top-2 right-4 z-20 flex h-9 max-w-[calc(100%-2rem)] items-center gap-0.5 pr-1 pl-3"
      onKeyDown={(event) => {
        if (event.key !== 'Escape') return
        event.stopPropagation()
        onClose()
      }}
    >
      <input
        ref={input}
        aria-label={label}
        placeholder="Find"
        className="w-40 min-w-0 outline-none"
        value={query}
        onChange={({ target }) => onQuery(target.value)}
        onKeyDown={({ key, shiftKey }) => key === 'Enter' && onStep(shiftKey ? 1 : -1)}
      />
      <span className="min-w-18 shrink-0 pr-1 text-right text-xs text-faint tabular-nums">
        {query && (count === 0 ? 'No match' : `${index < 0 ? '?' : index + 1} of ${count}`)}
      </span>
      <IconButton label="Earlier match" hint="Enter" onClick={() => onStep(-1)}>
        <ChevronUp />
      </IconButton>
      <IconButton label="Later match" hint="Shift+Enter" onClick={() => onStep(1)}>
        <ChevronDown />
      </IconButton>
      <IconButton label="Close search" onClick={onClose}>
        <X />
      </IconButton>
    </div>
  )
}
