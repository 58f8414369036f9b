import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import type { Conflict } from '@shared/review'
import type { Held } from '@/engine/store'
import { Button } from '@/ui/Button'
import { Dialog, DialogFooter } from '@/ui/Dialog'
import { Notice } from '@/ui/Notice'
import { Revealed } from '@/ui/Revealed'
import { closeDialog, openDialog } from '@/ui/overlays'
import { useAction } from '@/ui/use-action'
import { askToResolve } from './actions'
import { opponentIn, useConflicts } from './store'

function Side({ heading, code }: { heading: string; code: string }): ReactElement {
  return (
    <div className="min-w-0 px-3 py-2">
      <p className="mb-1 truncate font-sans text-faint">{heading}</p>
      <p className="leading-5 wrap-anywhere whitespace-pre-wrap select-text">
        {code ? (
          <Revealed text={code} />
        ) : (
          <span className="font-sans text-faint italic">These lines are removed</span>
        )}
      </p>
    </div>
  )
}

function Collision({ task, conflict }: { task: Held<Task>; conflict: Conflict }): ReactElement {
  const { run, isRunning, error } = useAction()
  const opponent = opponentIn(conflict, task)
  const isFirst = conflict.taskIds[0] === task.id
  return (
    <section aria-label={`With ${opponent}`} className="flex flex-col gap-2">
      <div className="flex items-center gap-3">
        <h3 className="mr-auto min-w-0 font-medium wrap-anywhere">With {opponent}</h3>
        <Button
          aria-busy={isRunning}
          onClick={() => run(() => askToResolve(task, conflict).then(closeDialog))}
        >
          Ask agent to resolve
        </Button>
      </div>
      {error && <Notice kind="error">{error}</Notice>}
      {conflict.paths.map((path) => (
        <figure
          key={path}
          className="divide-y overflow-hidden rounded-md border bg-canvas font-mono text-xs [font-variant-ligatures:none]"
        >
          <figcaption className="bg-panel px-3 py-1.5 wrap-anywhere select-text">
            <Revealed text={path} />
          </figcaption>
          {conflict.hunks
            .filter((hunk) => hunk.path === path)
            .map(({ line, ours, theirs }) => (
              <div key={line} className="grid grid-cols-2 divide-x">
                <Side heading={`This task, near line ${line}`} code={isFirst ? ours : theirs} />
                <Side heading={opponent} code={isFirst ? theirs : ours} />
              </div>
            ))}
        </figure>
      ))}
    </section>
  )
}

function ConflictsDialog({ task }: { task: Held<Task> }): ReactElement {
  const conflicts = useConflicts(task)
  return (
    <Dialog title={`Conflicts of “${task.title}”`} className="w-200">
      <div
        role="group"
        aria-label="Conflicts"
        tabIndex={0}
        className="flex flex-col gap-4 overflow-y-auto px-5 pt-1 pb-5 outline-none"
      >
        <p className="text-soft">
          {conflicts.length > 0
            ? 'Found by a trial merge that includes uncommitted work. No file has been changed.'
            : 'There are none any more.'}
        </p>
        {conflicts.map((conflict) => (
          <Collision key={conflict.taskIds.join()} task={task} conflict={conflict} />
        ))}
      </div>
      <DialogFooter>
        <Button onClick={closeDialog}>Close</Button>
      </DialogFooter>
    </Dialog>
  )
}

export const showConflicts = (task: Held<Task>): void => openDialog(<ConflictsDialog task={task} />)
