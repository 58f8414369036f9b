import type { ReactElement } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { engineOf } from '@/engine/connection'
import { LOCAL, useEngine } from '@/engine/store'
import { useEventCount } from '@/engine/use-event-count'
import { Banner } from '@/ui/Banner'
import { useRefreshed } from '@/ui/use-refreshed'
import { setSettingsAside } from './actions'

function HostNotices({ host }: { host: string }): ReactElement {
  const revision = useEventCount({ host }, ({ type }) => type === 'notices.updated')
  const { value } = useRefreshed(host, revision, () => engineOf({ host }).call('notices.list', {}))
  const file = useEngine((state) => state.hosts[host]?.settingsFile)
  const where = host !== LOCAL && <b className="font-semibold">{host}: </b>
  return (
    <>
      {value?.notices.map(({ id, text, isOngoing }) => (
        <Banner
          key={id}
          look={isOngoing ? 'failed' : 'waiting'}
          actions={isOngoing ? {} : { Dismiss: () => engineOf({ host }).call('notices.dismiss', { id }) }}
        >
          {where}
          {text}
        </Banner>
      ))}
      {file?.isUnreadable && (
        <Banner look="waiting" actions={{ 'Set it aside and start afresh': () => setSettingsAside(host) }}>
          {where}
          The settings file cannot be read, so no setting can be changed. {file.problems[0]}
        </Banner>
      )}
    </>
  )
}

/** What each connected engine has to tell the user about their data. */
export function Notices(): ReactElement {
  const hosts = useEngine(
    useShallow((state) => Object.keys(state.hosts).filter((host) => state.hosts[host]?.isConnected)),
  )
  return (
    <div data-notices className="max-h-1/3 shrink-0 overflow-y-auto *:border-t *:border-b-0 empty:hidden">
      {hosts.map((host) => (
        <HostNotices key={host} host={host} />
      ))}
    </div>
  )
}
