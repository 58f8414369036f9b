import type { ReactElement } from 'react'
import { localHost, shortPath } from '../engine/selectors'
import { useEngine } from '../engine/store'
import { PagedDialog } from '../ui/PagedDialog'
import { DelegationPage } from './DelegationPage'
import { DesktopPage } from './DesktopPage'
import { GeneralPage } from './GeneralPage'
import { HistoryPage } from './HistoryPage'
import { ProcessesPage } from './ProcessesPage'
import { ProfilesPage } from './ProfilesPage'
import { ProvidersPage } from './ProvidersPage'
import { ReviewPage } from './ReviewPage'

export function SettingsDialog({ page }: { page?: string }): ReactElement {
  const { path, problems } = useEngine((state) => localHost(state).settingsFile)
  return (
    <PagedDialog
      title="Settings"
      pages={{
        General: <GeneralPage />,
        Desktop: <DesktopPage />,
        Providers: <ProvidersPage />,
        Profiles: <ProfilesPage />,
        Review: <ReviewPage />,
        Delegation: <DelegationPage />,
        History: <HistoryPage />,
        Processes: <ProcessesPage />,
      }}
      firstPage={page}
      problems={problems}
      footer={`Saved in ${shortPath(path)}`}
    />
  )
}
