import type { ReactElement } from 'react'
import type { Project } from '@shared/model'
import type { Held } from '@/engine/store'
import { offerSetup } from '@/features/projects/OfferDialog'
import { useOffer } from '@/features/projects/offers'
import { Banner } from '@/ui/Banner'

/** For a task that was started before its project had a set-up. */
export function OfferBanner({ project }: { project: Held<Project> }): ReactElement | null {
  const { copy, setup } = useOffer(project, 'once')?.values ?? {}
  if (!copy && !setup) return null
  return (
    <Banner look="waiting" actions={{ 'Set up…': () => offerSetup(project) }}>
      Nothing was installed or copied for this task, as its project has no set-up yet.
    </Banner>
  )
}
