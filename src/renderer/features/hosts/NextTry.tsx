import { useCallback, useSyncExternalStore } from 'react'
import type { ReactElement } from 'react'
import type { HostStatus } from '@shared/remote-contract'

const secondsUntil = (at: number): number => Math.max(1, Math.ceil((at - Date.now()) / 1000))

function Countdown({ to }: { to: number }): ReactElement {
  const subscribe = useCallback((changed: () => void) => {
    const timer = setInterval(changed, 1000)
    return () => clearInterval(timer)
  }, [])
  return <time className="tabular-nums">{useSyncExternalStore(subscribe, () => secondsUntil(to))} s</time>
}

/** What happens next to a link that is down. It is not announced, since it changes every second. */
export function NextTry({ status: { state, retryAt } }: { status: HostStatus }): ReactElement {
  return (
    <span aria-live="off">
      {state === 'lost' && retryAt && (
        <>
          Trying again in <Countdown to={retryAt} />.
        </>
      )}
      {state === 'connecting' && 'Trying now…'}
      {state === 'bare' && 'Muster is not installed there.'}
      {state === 'installing' && 'Installing Muster…'}
    </span>
  )
}
