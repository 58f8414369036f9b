import { useEffect, useEffectEvent, useSyncExternalStore } from 'react'
import { LIMITS } from '@shared/limits'
import type { Task } from '@shared/model'
import { useClients } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { randomId } from '@/ui/random-id'

function onVisibility(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener)
  return () => document.removeEventListener('visibilitychange', listener)
}

/** Calls `look` at first, and whenever one of these files or folders may have changed. A hidden window follows nothing. */
export function useWatch({ id: taskId, host }: Held<Task>, paths: string[], look: () => unknown): void {
  const client = useClients((clients) => clients[host])
  const isVisible = useSyncExternalStore(onVisibility, () => !document.hidden)
  const lookNow = useEffectEvent(look)
  const key = paths.slice(0, LIMITS.pathsAtOnce).join('\0')

  useEffect(() => {
    if (!client || !isVisible) return void lookNow()
    const name = randomId()
    let isWanted = true
    const stopListening = client.on('files.changed', (changed) => changed.name === name && lookNow())
    // Only after the watch has begun, or a change could fall between the two. If it fails, the look says why.
    void client
      .call('files.watch', { name, taskId, paths: key.split('\0') })
      .catch(() => undefined)
      .then(() => isWanted && lookNow())
    return () => {
      isWanted = false
      stopListening()
      client.notify('files.watch', { name, taskId, paths: [] })
    }
  }, [client, isVisible, taskId, key])
}
