import type { ReactElement } from 'react'
import { onHost } from '@/engine/host-names'
import { useEngine } from '@/engine/store'
import { UpstreamMark } from './UpstreamMark'
import { upstreamOf } from './describe'

/** A phone has no sidebar to say how each project stands to its remote. */
export function PhoneProjects(): ReactElement | null {
  const projects = Object.values(useEngine((state) => state.projects)).filter(upstreamOf)
  if (projects.length === 0) return null
  return (
    <section aria-label="Projects">
      <p className="px-1 pt-4 pb-2 font-medium">Projects</p>
      <ul className="divide-y rounded-lg border bg-raised">
        {projects.map((project) => (
          <li key={project.id} className="flex items-center gap-2 pl-3">
            <span className="truncate">{onHost(project.name, project.host)}</span>
            <span className="mr-auto truncate text-xs text-faint">{project.defaultBranch}</span>
            <UpstreamMark project={project} />
          </li>
        ))}
      </ul>
    </section>
  )
}
