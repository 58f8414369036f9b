import { Tooltip } from 'radix-ui'
import { useEffect, useState } from 'react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { useEngine } from '@/engine/store'
import { TaskForm } from '@/features/start/new-task/TaskForm'
import { updateDraft, useDraft } from '@/features/start/new-task/draft'
import { describeQueued } from '@/features/start/new-task/queued'
import { ErrorBoundary } from '@/shell/ErrorBoundary'
import { Button } from '@/ui/Button'
import { Empty } from '@/ui/Empty'
import { Toasts } from '@/ui/Toasts'
import { desktop } from '@/ui/desktop'
import { attempt, useOverlays } from '@/ui/overlays'
import { takeTypedAhead } from './typed-ahead'

const comeBack = (): void => attempt(() => desktop.showQuickLaunch())
const openMuster = (): void => attempt(() => desktop.hideQuickLaunch().then(() => desktop.showMainWindow()))

function Content(): ReactElement {
  const hasProjects = useEngine(({ projects }) => Object.keys(projects).length > 0)
  const draft = useDraft()
  const [tasksStarted, setTasksStarted] = useState(0)

  const [note, setNote] = useState<string>()

  useEffect(() => {
    const forget = (): void => setNote(undefined)
    window.addEventListener('blur', forget)
    return () => window.removeEventListener('blur', forget)
  }, [])

  /** Nothing else would show that it has arrived, so the window stays, ready for the next. */
  function confirm(tasks: Task[]): void {
    setTasksStarted(tasksStarted + 1)
    setNote(describeQueued(tasks))
  }

  function finish(): void {
    setNote(undefined)
    setTasksStarted(tasksStarted + 1)
    // A note about the start has to be read first.
    if (useOverlays.getState().toasts.length === 0) attempt(() => desktop.hideQuickLaunch())
  }

  return hasProjects ? (
    <TaskForm
      key={tasksStarted}
      isCompact
      draft={draft}
      onChange={updateDraft}
      onStarted={finish}
      onQueued={confirm}
      onHeldUp={comeBack}
    >
      {note && (
        <p role="status" className="shrink-0 truncate text-soft">
          {note} Write the next, or press Esc.
        </p>
      )}
    </TaskForm>
  ) : (
    <Empty title="Add a project first" text="Quick launch starts a task in one of your projects.">
      <Button look="primary" autoFocus onClick={openMuster}>
        Open Muster
      </Button>
    </Empty>
  )
}

export function QuickLaunch(): ReactElement {
  useEffect(() => attempt(takeTypedAhead), [])
  return (
    <Tooltip.Provider delayDuration={400}>
      <main className="flex h-full flex-col border border-line-strong bg-raised">
        <ErrorBoundary>
          <Content />
        </ErrorBoundary>
        <Toasts />
      </main>
    </Tooltip.Provider>
  )
}
