import { useState } from 'react'
import type { ReactElement } from 'react'
import type { Project } from '@shared/model'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { ConfigSummary } from '@/features/projects/ConfigSummary'
import { ActionButton } from '@/ui/ActionButton'
import { Notice } from '@/ui/Notice'
import { useRefreshed } from '@/ui/use-refreshed'

/** Nobody is there to ask when a run starts. */
export function TrustNotice({ project }: { project: Held<Project> }): ReactElement | null {
  const [answers, setAnswers] = useState(0)
  const { id } = project
  const { value: file } = useRefreshed(id, answers, () => engineOf(project).call('projects.config', { id }))
  if (!file || file.isTrusted) return null
  const trust = (): Promise<unknown> =>
    engineOf(project)
      .call('projects.trust', { id, digest: file.digest })
      .finally(() => setAnswers(answers + 1))
  return (
    <>
      <Notice kind="warning">
        This project’s muster.json is new or has changed. Until you trust it, runs go without its commands,
        which would have your permissions.
      </Notice>
      <ConfigSummary config={file.config} />
      <div>
        <ActionButton run={trust}>Trust muster.json</ActionButton>
      </div>
    </>
  )
}
