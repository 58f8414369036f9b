import { useEffect } from 'react'
import type { ReactElement } from 'react'
import type { Project } from '@shared/model'
import { engineOf } from '@/engine/connection'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { useEventCount } from '@/engine/use-event-count'
import { useRefreshed } from '@/ui/use-refreshed'
import { useRadar } from './store'

function ProjectRadar({ project }: { project: Held<Project> }): null {
  const projectId = project.id
  const news = useEventCount(
    project,
    (event) => event.type === 'conflicts.updated' && event.projectId === projectId,
  )
  const { value } = useRefreshed(projectId, news, () =>
    engineOf(project).call('conflicts.list', { projectId }),
  )
  useEffect(() => useRadar.setState({ [projectId]: value?.conflicts }), [projectId, value])
  return null
}

/** Draws nothing: it keeps every project's conflicts current for those who show them. */
export function Radar(): ReactElement[] {
  return Object.values(useEngine((state) => state.projects))
    .filter(({ isGit }) => isGit)
    .map((project) => <ProjectRadar key={project.id} project={project} />)
}
