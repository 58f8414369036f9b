import { useEffect } from 'react'
import type { ReactElement } from 'react'
import type { Session } from '@shared/model'
import { useEngine } from '../engine/store'
import { showRace } from '../races/entrants'
import { Dialog } from '../ui/Dialog'
import { closeDialog } from '../ui/overlays'
import { focusSession, showSession } from '../workspace/actions'
import { TaskForm } from './TaskForm'
import type { Opening } from './TaskForm'
import { NOTHING_UNSENT, updateDraft, useDraft } from './draft'

/** An agent waits for its task's set-up, so that is what there is to watch. */
export function showStarted(session: Session): void {
  showSession(session)
  const setup = useEngine.getState().tasks[session.taskId ?? '']?.setup
  if (setup?.sessionId && setup.state !== 'done' && session.provider !== 'shell')
    focusSession(setup.sessionId)
  closeDialog()
}

function showRaced(raceId: string): void {
  showRace(raceId)
  closeDialog()
}

/** Rivals and a branch are kept only along with something that was written. */
function dropIfBlank(): void {
  const { prompt, title } = useDraft.getState()
  if (!prompt.trim() && !title.trim()) updateDraft(NOTHING_UNSENT)
}

export function NewTaskDialog({ opening }: { opening?: Opening }): ReactElement {
  const draft = useDraft()
  useEffect(() => dropIfBlank, [])
  return (
    <Dialog title="New task" isTitleHidden className="w-200">
      <TaskForm
        draft={draft}
        onChange={updateDraft}
        onStarted={showStarted}
        onRaced={showRaced}
        opening={opening}
      />
    </Dialog>
  )
}
