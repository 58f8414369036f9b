import type { ReactElement } from 'react'
import { ableHosts } from '@/engine/backlog'
import { engineOf } from '@/engine/connection'
import { onHost } from '@/engine/host-names'
import { useEngine } from '@/engine/store'
import { Banner } from '@/ui/Banner'

/** Says why a backlog is paused, unless the user has asked for just that. */
export function PauseBanners(): ReactElement {
  const hosts = useEngine((state) => state.hosts)
  return (
    <div className="shrink-0 *:border-t *:border-b-0 empty:hidden">
      {ableHosts({ hosts }).map((host) => {
        const pause = hosts[host]?.backlog?.pause
        if (!pause || pause.by === 'user') return null
        const isOwnDoing = pause.by === 'failures'
        return (
          <Banner
            key={host}
            look={isOwnDoing ? 'waiting' : 'held'}
            actions={{ Resume: () => engineOf({ host }).call('backlog.resume', {}) }}
          >
            <b className="font-medium">
              {onHost('The backlog', host)} {isOwnDoing ? 'has paused itself' : 'is paused'}.
            </b>{' '}
            <span className="text-soft">{pause.reason}</span>
          </Banner>
        )
      })}
    </div>
  )
}
