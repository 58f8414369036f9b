import { useState } from 'react'
import type { ReactElement } from 'react'
import { engineOf } from '@/engine/connection'
import { onHost } from '@/engine/host-names'
import { LOCAL } from '@/engine/store'
import { FolderDialog } from '@/features/hosts/FolderDialog'
import { HostPicker } from '@/features/hosts/HostPicker'
import { offerSetup } from './OfferDialog'
import { useChosenProject } from './chosen'

export function AddProjectDialog({ host: firstHost = LOCAL }: { host?: string }): ReactElement {
  const [host, setHost] = useState(firstHost)
  async function add(path: string): Promise<void> {
    const { project } = await engineOf({ host }).call('projects.add', { path })
    useChosenProject.setState({ projectId: project.id })
    await offerSetup({ ...project, host })
  }
  return (
    <FolderDialog
      title={onHost('Add a project', host)}
      action="Add project"
      host={host}
      footer={
        <div className="flex empty:hidden">
          <HostPicker host={host} onChange={setHost} />
        </div>
      }
      onChoose={add}
    >
      Choose a git repository, and each task gets its own worktree and branch. Any other folder works too.
    </FolderDialog>
  )
}
