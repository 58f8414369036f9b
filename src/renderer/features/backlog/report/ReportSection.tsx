import { useState } from 'react'
import type { ReactElement } from 'react'
import { Button } from '@/ui/Button'
import { ReportRow } from './ReportRow'
import type { Section } from './sections'

const LINES_AT_ONCE = 50

export function ReportSection({ title, look, lines }: Section): ReactElement {
  const [most, setMost] = useState(LINES_AT_ONCE)
  const reverted = lines.filter(({ outcome }) => outcome === 'reverted').length
  return (
    <section aria-label={title} className="flex flex-col gap-1.5">
      <h2 className="flex gap-2 px-0.5 font-medium">
        {title}{' '}
        <span className="font-normal text-faint tabular-nums">
          {lines.length - reverted}
          {reverted > 0 && `, and ${reverted} reverted`}
        </span>
      </h2>
      <ul className="divide-y rounded-lg border">
        {lines.slice(0, most).map((line) => (
          <ReportRow key={`${line.taskId} ${line.receipt?.commit}`} line={line} look={look} />
        ))}
      </ul>
      {lines.length > most && (
        <Button look="quiet" onClick={() => setMost(most + LINES_AT_ONCE)}>
          Show more
        </Button>
      )}
    </section>
  )
}
