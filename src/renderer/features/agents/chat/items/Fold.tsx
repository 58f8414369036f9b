import { ChevronDown, ChevronRight } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'

export interface Folding {
  /** Absent until the user has chosen. */
  isOpen: boolean | undefined
  onToggle: (isOpen: boolean) => void
}

export function Fold({
  isOpen = false,
  onToggle,
  summary,
  children,
}: Folding & { summary: ReactNode; children?: ReactNode }): ReactElement {
  const line = 'flex h-6.5 max-w-full items-center gap-2 rounded text-left text-sm text-soft'
  if (!children) return <div className={line}>{summary}</div>
  return (
    <>
      <button
        type="button"
        aria-expanded={isOpen}
        className={`${line} hover:text-ink`}
        onClick={() => onToggle(!isOpen)}
      >
        {summary}
        {isOpen ? <ChevronDown className="text-faint" /> : <ChevronRight className="text-faint" />}
      </button>
      {isOpen && <div className="mt-1 mb-1.5 flex flex-col gap-1.5 pl-5.5">{children}</div>}
    </>
  )
}
