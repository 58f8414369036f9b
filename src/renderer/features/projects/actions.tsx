import type { Project } from '@shared/model'
import { engineOf } from '@/engine/connection'
import { isHere } from '@/engine/host-names'
import { shortPath } from '@/engine/selectors'
import type { Held } from '@/engine/store'
import { FolderDialog } from '@/features/hosts/FolderDialog'
import { showView } from '@/shell/navigation'
import { FormDialog } from '@/ui/FormDialog'
import type { MenuEntry } from '@/ui/Menu'
import { desktop } from '@/ui/desktop'
import { openDialog } from '@/ui/overlays'
import { openProjectSettings } from './ProjectSettingsDialog'
import { upstreamMenu } from './upstream/project-actions'

export function locateProject(project: Held<Project>): void {
  openDialog(
    <FolderDialog
      title={`Where is ${project.name} now?`}
      action="Use this folder"
      host={project.host}
      onChoose={(path) => engineOf(project).call('projects.relocate', { id: project.id, path })}
    >
      It was at {shortPath(project.path, project.host)}. Its tasks and archives will be linked to the new
      place.
    </FolderDialog>,
  )
}

export function removeProject(project: Held<Project>): void {
  openDialog(
    <FormDialog
      title={`Remove ${project.name} from Muster?`}
      action="Remove project"
      isDangerous
      onSubmit={() => engineOf(project).call('projects.remove', { id: project.id })}
    >
      <p className="text-soft">
        Its sessions are stopped and closed. No files are deleted: the folder, worktrees, branches,
        checkpoints and archives stay, and adding the folder again brings its tasks back.
      </p>
    </FormDialog>,
  )
}

export async function startDemo(): Promise<void> {
  showView('board')
  await engineOf().call('demo.start', {})
}

export function projectMenu(project: Held<Project>): MenuEntry[] {
  return [
    ...upstreamMenu(project),
    project.missing
      ? { label: 'Locate…', run: () => locateProject(project) }
      : { label: 'Project Settings…', run: () => openProjectSettings(project) },
    isHere(project.host)
      ? { label: 'Show Folder', isDisabled: project.missing, run: () => desktop.showInFolder(project.path) }
      : { label: 'Copy Path', run: () => desktop.writeClipboard(project.path) },
    'separator',
    { label: 'Remove Project…', run: () => removeProject(project) },
  ]
}
