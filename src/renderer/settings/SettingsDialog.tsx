import { useEffect } from 'react'
import type { ReactElement } from 'react'
import { isBrowser } from '../desktop'
import { localHost, shortPath } from '../engine/selectors'
import { LOCAL, useEngine } from '../engine/store'
import { KeysPage } from '../keys/KeysPage'
import { PagedDialog } from '../ui/PagedDialog'
import { DelegationPage } from './DelegationPage'
import { DesktopPage } from './DesktopPage'
import { DevicesPage } from './DevicesPage'
import { GeneralPage } from './GeneralPage'
import { HistoryPage } from './HistoryPage'
import { HostsPage } from './HostsPage'
import { ProcessesPage } from './ProcessesPage'
import { ProfilesPage } from './ProfilesPage'
import { ProvidersPage } from './ProvidersPage'
import { ReviewPage } from './ReviewPage'

export function SettingsDialog({ page, topic }: { page?: string; topic?: string }): ReactElement {
  useEffect(() => {
    // After the dialog has placed the keyboard itself.
    const frame = requestAnimationFrame(() =>
      document.querySelector<HTMLElement>(`[data-setting="${topic}"] :is(input, textarea, button)`)?.focus(),
    )
    return () => cancelAnimationFrame(frame)
  }, [topic])
  const { path, problems } = useEngine((state) => localHost(state).settingsFile)
  return (
    <PagedDialog
      title="Settings"
      pages={{
        General: <GeneralPage />,
        ...(!isBrowser && { Desktop: <DesktopPage /> }),
        Keys: <KeysPage />,
        Providers: <ProvidersPage />,
        Profiles: <ProfilesPage />,
        Hosts: <HostsPage />,
        ...(!isBrowser && { Devices: <DevicesPage /> }),
        Review: <ReviewPage />,
        Delegation: <DelegationPage />,
        History: <HistoryPage />,
        Processes: <ProcessesPage />,
      }}
      firstPage={page}
      problems={problems}
      footer={`Saved in ${shortPath(path, LOCAL)}`}
    />
  )
}
