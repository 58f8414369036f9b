import { useEffect, useEffectEvent, useState } from 'react'
import type { EngineEvent } from '@shared/model'
import { useClients } from './connection'

/** Rises with each event that `matters`, and whenever some may have been missed. */
export function useEventCount({ host }: { host: string }, matters: (event: EngineEvent) => boolean): number {
  const client = useClients((clients) => clients[host])
  const [state, setState] = useState({ client, count: 0 })
  if (state.client !== client) setState({ client, count: state.count + 1 })
  const receive = useEffectEvent((event: EngineEvent) => {
    if (event.type === 'reload' || matters(event)) setState((now) => ({ ...now, count: now.count + 1 }))
  })
  useEffect(() => client?.on('event', (event) => receive(event)), [client])
  return state.count
}
