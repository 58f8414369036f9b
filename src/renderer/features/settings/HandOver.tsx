import type { ReactElement } from 'react'
import { engineOf } from '@/engine/connection'
import { useEngine } from '@/engine/store'
import { WorkList } from '@/features/overview/background/WorkList'
import { ActionButton } from '@/ui/ActionButton'
import { isBrowser } from '@/ui/desktop'
import { useRefreshed } from '@/ui/use-refreshed'

/** Says what an engine that is about to be replaced still waits for. */
export function HandOver({ host }: { host: string }): ReactElement | null {
  const { life, info, isConnected } = useEngine((state) => state.hosts[host]) ?? {}
  const isRetiring = isConnected && life?.isRetiring
  const news = useEngine((state) => isRetiring && state)
  const { value } = useRefreshed(isRetiring ? host : '', news, () =>
    engineOf({ host }).call('engine.status', {}),
  )
  if (!isRetiring) return null
  return (
    <div role="status" className="mt-3 flex items-start gap-4 rounded-lg border bg-panel px-3 py-2.5">
      <div className="flex min-w-0 flex-1 flex-col gap-1.5">
        <p className="font-medium">
          {life.mode === 'app'
            ? 'Sessions move to the background once they are idle'
            : `This engine (${info?.version}) is replaced once its sessions are idle`}
        </p>
        <p className="text-xs text-faint">
          A running terminal cannot be handed over, so each is resumed there. Switching now cuts off work in
          progress and unsent text. It waits for:
        </p>
        <WorkList ids={value?.holdingUp ?? []} />
      </div>
      {!isBrowser && (
        <ActionButton run={() => engineOf({ host }).call('engine.stop', { when: 'now' })}>
          Switch now
        </ActionButton>
      )}
    </div>
  )
}
