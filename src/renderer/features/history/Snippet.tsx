import { clsx } from 'clsx'
import type { ReactElement } from 'react'
import type { Hit } from '@shared/transcripts'

/** So that the first match is in view in a narrow row. */
const LONGEST_LEAD = 40

export function Snippet({
  snippet,
  highlights,
  className,
}: Pick<Hit, 'snippet' | 'highlights'> & { className?: string }): ReactElement {
  const lead = Array.from(snippet.slice(0, highlights[0]?.[0]))
  const isCut = highlights.length > 0 && lead.length > LONGEST_LEAD
  return (
    <span className={clsx('text-xs wrap-anywhere text-soft', className)}>
      {isCut ? `…${lead.slice(-LONGEST_LEAD).join('')}` : lead.join('')}
      {highlights.flatMap(([start, end], index) => [
        <mark key={start} className="rounded-xs bg-accent/20 font-medium text-ink">
          {snippet.slice(start, end)}
        </mark>,
        snippet.slice(end, highlights[index + 1]?.[0]),
      ])}
    </span>
  )
}
