import type { ReactElement } from 'react'
import type { Project } from '@shared/model'
import type { ProjectConfigFile } from '@shared/project-config'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { FormDialog } from '@/ui/FormDialog'
import { openDialog } from '@/ui/overlays'
import { ConfigSummary } from './ConfigSummary'

interface Props {
  project: Held<Project>
  file: ProjectConfigFile
  onTrusted: () => Promise<unknown>
}

function TrustDialog({ project, file, onTrusted }: Props): ReactElement {
  const trust = (): Promise<unknown> =>
    engineOf(project).call('projects.trust', { id: project.id, digest: file.digest }).then(onTrusted)
  return (
    <FormDialog title={`Trust muster.json in ${project.name}?`} action="Trust and run" onSubmit={trust}>
      <p className="text-soft">
        Its commands run with your permissions. If the file changes, Muster asks again.
      </p>
      <ConfigSummary config={file.config} />
    </FormDialog>
  )
}

/** Does something that runs the project's commands, asking first if their text is new to the user. */
export async function whenTrusted(project: Held<Project>, action: () => Promise<unknown>): Promise<void> {
  const file = await engineOf(project).call('projects.config', { id: project.id })
  if (file.isTrusted) await action()
  else openDialog(<TrustDialog project={project} file={file} onTrusted={action} />)
}
