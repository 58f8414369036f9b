import type { ReactElement } from 'react'
import { engineOf } from '../engine/connection'
import { updateDraft } from '../new-task/draft'
import { FolderDialog } from '../ui/FolderDialog'

async function add(path: string): Promise<void> {
  updateDraft({ projectId: (await engineOf().call('projects.add', { path })).project.id })
}

export function AddProjectDialog(): ReactElement {
  return (
    <FolderDialog title="Add a project" action="Add project" onChoose={add}>
      Choose a git repository, and each task gets its own worktree and branch. Any other folder works too.
    </FolderDialog>
  )
}
