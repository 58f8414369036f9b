import type { HostStatus } from '@shared/remote-contract'
import { useHostStatuses } from '@/engine/links'
import { useIsConnected } from '@/engine/selectors'
import { LOCAL } from '@/engine/store'

export const LINK_WORDS: Record<HostStatus['state'], string> = {
  connecting: 'Connecting…',
  connected: 'Connected',
  lost: 'Not connected',
  bare: 'Muster is not installed',
  installing: 'Installing Muster…',
}

/** A host counts as connected only once this window has caught up with it. */
export function useHostStatus(host: string): HostStatus {
  const status = useHostStatuses(({ hosts }) => hosts.find(({ name }) => name === host))
  const isCaughtUp = useIsConnected(host)
  const isStatusCurrent = useIsConnected(LOCAL)
  if (isCaughtUp) return { name: host, forwards: [], ...status, state: 'connected' }
  if (status && isStatusCurrent && status.state !== 'connected') return status
  return { name: host, forwards: [], state: 'connecting' }
}
