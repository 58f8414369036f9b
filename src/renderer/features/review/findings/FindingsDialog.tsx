import { useState } from 'react'
import type { ReactElement } from 'react'
import type { AgentReview } from '@shared/findings'
import type { Task } from '@shared/model'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { Button } from '@/ui/Button'
import { Dialog, DialogFooter } from '@/ui/Dialog'
import { Revealed } from '@/ui/Revealed'
import { attempt, closeDialog } from '@/ui/overlays'
import { useLoaded } from '@/ui/use-loaded'
import { showReview } from '../changes/show'
import { useReview } from '../changes/store'
import { usePlaces } from '../changes/use-places'
import { FindingCard } from './FindingCard'
import { dropFindings, isKept, updateFindings, useFindings } from './store'

function Reply({ task, id }: { task: Held<Task>; id: string }): ReactElement {
  const { value, error } = useLoaded(id, () => engineOf(task).call('reviews.reply', { taskId: task.id, id }))
  return (
    <pre className="verbatim mt-2 whitespace-pre-wrap">
      <Revealed text={error ?? value?.text ?? 'Reading…'} />
    </pre>
  )
}

/** One review in full: what it said of the whole, each finding, and its reply as it came. */
export function FindingsDialog({ task, review }: { task: Held<Task>; review: AgentReview }): ReactElement {
  const { id, reviewer, model, focus, summary, detail, notes = [], found, hasReply } = review
  const findings = useFindings(task.id).filter(({ reviewId }) => reviewId === id)
  const open = findings.filter((one) => !isKept(one))
  const { places, changes } = usePlaces(task)
  const [showsReply, setShowsReply] = useState(review.state !== 'done')

  function goTo(path: string, soughtFinding: string): void {
    closeDialog()
    useReview.setState(({ opened }) => ({ opened: { ...opened, [task.id]: path }, soughtFinding }))
    showReview(task, 'changes', 'task')
  }

  return (
    <Dialog title={`${reviewer}’s review${model ? `, with ${model}` : ''}`} className="w-170">
      <div
        tabIndex={0}
        role="group"
        aria-label="Findings"
        className="flex flex-col gap-3 overflow-y-auto px-5 pt-2 pb-5 outline-none"
      >
        {focus && <p className="line-clamp-3 shrink-0 text-xs wrap-anywhere text-faint">Focus: {focus}</p>}
        {(summary ?? detail) && (
          <p className="wrap-anywhere whitespace-pre-wrap text-soft select-text">
            <Revealed text={summary ?? detail ?? ''} />
          </p>
        )}
        {notes.map((note) => (
          <p key={note} className="text-xs wrap-anywhere text-warn">
            <Revealed text={note} />
          </p>
        ))}
        {found !== undefined && findings.length === 0 && (
          <p className="text-soft">
            {found > 0 ? 'Every finding has been sent or dropped.' : 'It has no findings.'}
          </p>
        )}
        {findings.map((finding) => {
          const file = changes?.files.find(({ path }) => path === finding.path)
          return (
            <div key={finding.id} className="border-t pt-3">
              <FindingCard
                {...{ task, finding }}
                place={places?.[finding.id]}
                showsLine
                onOpen={file && (() => goTo(file.path, finding.id))}
              />
            </div>
          )
        })}
        {hasReply && (
          <details
            open={showsReply}
            className="border-t pt-3"
            onToggle={({ currentTarget }) => setShowsReply(currentTarget.open)}
          >
            <summary className="text-xs text-soft">Its whole reply</summary>
            {showsReply && <Reply task={task} id={id} />}
          </details>
        )}
      </div>
      <DialogFooter>
        {open.length > 0 && (
          <div className="mr-auto flex gap-2">
            <Button
              onClick={() =>
                attempt(() =>
                  updateFindings(
                    task,
                    open.map((one) => one.id),
                    { state: 'kept' },
                  ),
                )
              }
            >
              Keep {open.length < findings.length ? 'the rest' : 'all'}
            </Button>
            <Button look="quiet" onClick={() => attempt(() => dropFindings(task, open))}>
              Drop {open.length < findings.length ? 'the rest' : 'all'}
            </Button>
          </div>
        )}
        <Button onClick={closeDialog}>Close</Button>
      </DialogFooter>
    </Dialog>
  )
}
