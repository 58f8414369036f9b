import { ListTree } from 'lucide-react'
import type { ReactElement } from 'react'
import { oneLine, plural } from '@shared/text'
import { Button } from '@/ui/Button'
import { sentences } from '@/ui/sentences'
import { depthsOf } from './batch'
import type { Batch } from './batch'

const INDENT = 16
const DEEPEST_INDENT = 6
const SHARED_LENGTH = 160

/** A list stays one task's prompt until the user says otherwise. */
export function ListOffer({
  list: { items, problem },
  isTaken,
  onChange,
}: {
  list: Batch
  isTaken: boolean
  onChange: (isTaken: boolean) => void
}): ReactElement {
  const count = plural(items.length, 'task')
  return (
    <div className="flex shrink-0 items-center gap-2 text-soft">
      <ListTree />
      <p role="status" className="min-w-0 flex-1">
        {problem ?? (isTaken ? `This makes ${count}.` : 'Each item of this list can be a task of its own.')}
      </p>
      {(isTaken || !problem) && (
        <Button onClick={() => onChange(!isTaken)}>{isTaken ? 'Keep as one task' : `Make ${count}`}</Button>
      )}
    </div>
  )
}

export function BatchPreview({ batch: { items, shared, done } }: { batch: Batch }): ReactElement | null {
  if (items.length === 0) return null
  const depths = depthsOf(items)
  const note = sentences(
    shared ? `Every prompt also says “${oneLine(shared, SHARED_LENGTH).replace(/\.$/, '')}”.` : undefined,
    done > 0 ? `${plural(done, 'ticked item')} ${done === 1 ? 'is' : 'are'} left out.` : undefined,
  )
  return (
    <div className="shrink-0 rounded-md border bg-panel">
      <ol aria-label="Tasks to make" tabIndex={0} className="max-h-56 overflow-y-auto rounded-md px-3 py-1.5">
        {items.map(({ summary, text, author, afterItems: [above] }, index) => {
          const more = author ? text : text.slice(summary.length).trim()
          return (
            <li key={index} className="flex gap-2 py-0.5">
              <span className="w-5 shrink-0 text-right text-faint tabular-nums">{index + 1}</span>
              <div
                className="min-w-0 flex-1"
                style={{ marginLeft: Math.min(depths[index] ?? 0, DEEPEST_INDENT) * INDENT }}
              >
                <p className="flex items-baseline gap-2">
                  <span className="min-w-0 wrap-anywhere">{summary}</span>
                  <span className="ml-auto shrink-0 text-xs text-faint">
                    {author ? `by ${author}` : above !== undefined && `after ${above + 1}`}
                  </span>
                </p>
                {more && <p className="pb-1 text-xs wrap-anywhere whitespace-pre-wrap text-soft">{more}</p>}
              </div>
            </li>
          )
        })}
      </ol>
      {note && <p className="border-t px-3 py-1.5 text-xs wrap-anywhere text-faint">{note}</p>}
    </div>
  )
}
