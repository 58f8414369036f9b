import { useState } from 'react'
import type { ReactElement } from 'react'
import type { Project } from '@shared/model'
import { plural } from '@shared/text'
import { engineOf } from '@/engine/connection'
import { onHost } from '@/engine/host-names'
import type { Held } from '@/engine/store'
import { FormDialog } from '@/ui/FormDialog'
import { toast } from '@/ui/overlays'
import { RemotePicker } from './RemotePicker'

export function PushProjectDialog({ project }: { project: Held<Project> }): ReactElement {
  const { id, name, host, defaultBranch, upstream, remotes = [] } = project
  const [remote, setRemote] = useState(remotes[0] ?? '')
  const count = remote === remotes[0] && upstream?.ahead

  async function push(): Promise<void> {
    await engineOf(project).call('projects.push', { id, remote })
    toast(`Pushed ${defaultBranch} to ${remote}.`)
  }

  return (
    <FormDialog
      title={`Push ${defaultBranch} of ${onHost(name, host)}?`}
      action="Push"
      focusesAction
      onSubmit={push}
      choices={<RemotePicker remotes={remotes} value={remote} onChange={setRemote} />}
    >
      <p className="text-soft">
        This sends {count ? plural(count, 'commit') : 'any commits that are missing there'} to {remote}. It is
        never forced.
      </p>
    </FormDialog>
  )
}
