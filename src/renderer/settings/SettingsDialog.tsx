import type { ReactElement } from 'react'
import { localHost, shortPath } from '../engine/selectors'
import { useEngine } from '../engine/store'
import { PagedDialog } from '../ui/PagedDialog'
import { AgentsPage } from './AgentsPage'
import { GeneralPage } from './GeneralPage'
import { ProfilesPage } from './ProfilesPage'

export function SettingsDialog({ page }: { page?: string }): ReactElement {
  const { path, problems } = useEngine((state) => localHost(state).settingsFile)
  return (
    <PagedDialog
      title="Settings"
      pages={{ General: <GeneralPage />, Providers: <AgentsPage />, Profiles: <ProfilesPage /> }}
      firstPage={page}
      problems={problems}
      footer={`Saved in ${shortPath(path)}`}
    />
  )
}
