import type { Project } from '@shared/model'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { FormDialog } from '@/ui/FormDialog'
import type { MenuEntry } from '@/ui/Menu'
import { openDialog, toast } from '@/ui/overlays'
import { sentences } from '@/ui/sentences'
import { PushProjectDialog } from './PushProjectDialog'
import { caveatOf, describeUpstream, upstreamOf } from './describe'
import { whileShown } from './under-way'

export async function fetchProject(project: Held<Project>): Promise<Project> {
  const { id } = project
  return (await whileShown(id, 'fetching', () => engineOf(project).call('projects.fetch', { id }))).project
}

function report({ name, defaultBranch, upstream }: Project): void {
  if (upstream) toast(sentences(`${name}: ${describeUpstream(defaultBranch, upstream)}`, caveatOf(upstream)))
}

export const fetchAndReport = (project: Held<Project>): Promise<void> => fetchProject(project).then(report)

async function update(project: Held<Project>): Promise<void> {
  const { id } = project
  report(
    (await whileShown(id, 'updating', () => engineOf(project).call('projects.updateBase', { id }))).project,
  )
}

/** Asks before a merge. Only a fetch can tell whether it will take one. */
export async function updateProject(project: Held<Project>): Promise<void> {
  const { name, defaultBranch, upstream } = await fetchProject(project)
  if (!upstream?.hasDiverged) return update(project)
  openDialog(
    <FormDialog
      title={`Merge ${upstream.name} into ${defaultBranch} of ${name}?`}
      action="Merge"
      focusesAction
      onSubmit={() => update(project)}
    >
      <p className="text-soft">
        {describeUpstream(defaultBranch, upstream)} Updating it takes a merge commit. If they conflict,
        nothing changes.
      </p>
    </FormDialog>,
  )
}

export const askToPushProject = (project: Held<Project>): void =>
  openDialog(<PushProjectDialog project={project} />)

export function upstreamMenu(project: Held<Project>): MenuEntry[] {
  if (!upstreamOf(project)) return []
  return [
    { label: 'Fetch', run: () => fetchAndReport(project) },
    { label: `Update ${project.defaultBranch}`, run: () => updateProject(project) },
    { label: `Push ${project.defaultBranch}…`, run: () => askToPushProject(project) },
    'separator',
  ]
}
