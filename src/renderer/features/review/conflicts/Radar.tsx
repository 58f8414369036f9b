import { useEffect, useState } from 'react'
import type { ReactElement } from 'react'
import type { Project } from '@shared/model'
import { engineOf } from '@/engine/connection'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { useEventCount } from '@/engine/use-event-count'
import { useRefreshed } from '@/ui/use-refreshed'
import { noteCounting, projectsWithStaleTasks } from './counting'
import { useRadar } from './store'

function ProjectRadar({ project }: { project: Held<Project> }): null {
  const projectId = project.id
  const news = useEventCount(
    project,
    (event) => event.type === 'conflicts.updated' && event.projectId === projectId,
  )
  const hasStale = useEngine(({ tasks }) => projectsWithStaleTasks(tasks).has(projectId))
  const [hadStale] = useState(hasStale)
  const { value, error } = useRefreshed(projectId, `${news} ${hasStale}`, async () => ({
    ...(await engineOf(project).call('conflicts.list', { projectId })),
    isPartial: hasStale,
  }))
  // The conflicts are known only some time after the last task has been measured.
  const isCounting =
    !project.isStale && (hasStale || project.upstream?.isStale || (!error && (value?.isPartial ?? hadStale)))
  useEffect(() => (isCounting ? noteCounting(projectId) : undefined), [projectId, isCounting])
  useEffect(() => useRadar.setState({ [projectId]: value?.conflicts }), [projectId, value])
  return null
}

/** Draws nothing: it keeps every project's conflicts current for those who show them. */
export function Radar(): ReactElement[] {
  return Object.values(useEngine((state) => state.projects))
    .filter(({ isGit }) => isGit)
    .map((project) => <ProjectRadar key={project.id} project={project} />)
}
