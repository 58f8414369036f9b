import type { Project } from '@shared/model'
import type { Held } from '@/engine/store'
import { Dialog } from '@/ui/Dialog'
import { closeDialog, openDialog, useOverlays } from '@/ui/overlays'
import { SetupOffer } from './SetupOffer'
import { loadOffer } from './offers'

/** It does nothing if there is nothing to offer, or if the user has gone on to another dialog meanwhile. */
export async function offerSetup(project: Held<Project>): Promise<void> {
  const { dialog } = useOverlays.getState()
  const offer = await loadOffer(project)
  if (!offer || useOverlays.getState().dialog !== dialog) return
  openDialog(
    <Dialog title={`Set up tasks in ${project.name}?`} className="w-150">
      <div className="overflow-y-auto px-5 pt-2 pb-4">
        <SetupOffer project={project} offer={offer} isDialog onAnswered={closeDialog} />
      </div>
    </Dialog>,
  )
}
