import type { ReactElement } from 'react'
import { ableHosts } from '@/engine/backlog'
import { onHost } from '@/engine/host-names'
import { useEngine } from '@/engine/store'
import { askForBacklogBudget } from '@/features/tasks/budget/dialogs'
import { Banner } from '@/ui/Banner'
import { resumeOn } from './pausing'

/** Says why a backlog is paused, unless the user has asked for just that. */
export function PauseBanners(): ReactElement {
  const hosts = useEngine((state) => state.hosts)
  return (
    <div className="shrink-0 *:border-t *:border-b-0 empty:hidden">
      {ableHosts({ hosts }).map((host) => {
        const pause = hosts[host]?.backlog?.pause
        if (!pause || pause.by === 'user') return null
        const isOwnDoing = pause.by !== 'stop'
        return (
          <Banner
            key={host}
            look={isOwnDoing ? 'waiting' : 'held'}
            actions={
              pause.by === 'budget'
                ? { 'Raise budget…': () => askForBacklogBudget(host) }
                : { Resume: () => resumeOn(host) }
            }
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
