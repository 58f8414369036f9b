import { useEffect } from 'react'
import type { ReactElement } from 'react'
import type { Project, Task } from '@shared/model'
import type { Held } from '@/engine/store'
import { openProjectSettings } from '@/features/projects/ProjectSettingsDialog'
import { showWorkspace } from '@/shell/navigation'
import { Dialog } from '@/ui/Dialog'
import { closeDialog, openDialog, useOverlays } from '@/ui/overlays'
import { showRace } from '../races/entrants'
import { TaskForm } from './TaskForm'
import type { Opening } from './TaskForm'
import { NOTHING_UNSENT, isBlank, unsentOf, updateDraft, useDraft } from './draft'
import { confirmQueued } from './queued'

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
  if (isBlank(useDraft.getState())) updateDraft(NOTHING_UNSENT)
}

/** The form comes back as it was, once the settings are closed. */
async function visitSettings(project: Held<Project>): Promise<void> {
  const unsent = unsentOf(useDraft.getState())
  await openProjectSettings(project)
  const stop = useOverlays.subscribe(({ dialog }, before) => {
    if (dialog === before.dialog) return
    stop()
    if (dialog) return
    if (isBlank(useDraft.getState())) updateDraft(unsent)
    openDialog(<NewTaskDialog />)
  })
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
        onQueued={confirmQueued}
        onOpenSettings={visitSettings}
        onRaced={showRaced}
        opening={opening}
      />
    </Dialog>
  )
}
