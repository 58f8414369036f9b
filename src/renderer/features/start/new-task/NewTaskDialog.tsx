import { useEffect } from 'react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { showWorkspace } from '@/shell/navigation'
import { Dialog } from '@/ui/Dialog'
import { closeDialog } from '@/ui/overlays'
import { showRace } from '../races/entrants'
import { TaskForm } from './TaskForm'
import type { Opening } from './TaskForm'
import { NOTHING_UNSENT, updateDraft, useDraft } from './draft'

export function showStarted({ id }: Task): void {
  showWorkspace(id)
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
