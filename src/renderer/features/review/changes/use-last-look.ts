import { useCallback, useEffect, useRef } from 'react'
import type { Task } from '@shared/model'
import { useClients } from '@/engine/connection'
import type { Held } from '@/engine/store'

/** Returns a function to call with each tree that the user is shown. The last counts as seen when they leave. */
export function useLastLook({ id, host }: Held<Task>): (tree: string) => void {
  const shown = useRef<string>(undefined)
  useEffect(
    () => () => {
      if (shown.current)
        useClients.getState()[host]?.notify('review.markSeen', { taskId: id, to: shown.current })
    },
    [id, host],
  )
  return useCallback((tree: string) => void (shown.current = tree), [])
}
