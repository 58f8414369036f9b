import { useEffect, useState } from 'react'
import { messageOf } from '@shared/errors'
import type { TaskProcess } from '@shared/model'
import { engineOf } from '@/engine/connection'
import type { Loaded } from '@/ui/use-loaded'

const SAMPLE_EVERY_MS = 1500

/** Samples a task's processes for as long as they are in view. */
export function useProcesses(taskId: string, host: string): Loaded<TaskProcess[]> {
  const [loaded, setLoaded] = useState<Loaded<TaskProcess[]>>({})
  useEffect(() => {
    let timer: number | undefined
    let isShown = true
    const again = (): void => {
      if (isShown) timer = window.setTimeout(sample, SAMPLE_EVERY_MS)
    }
    function sample(): void {
      if (document.hidden) return again()
      void engineOf({ host })
        .call('processes.list', { taskId })
        .then(
          ({ processes }) => setLoaded({ value: processes }),
          (error: unknown) => setLoaded({ error: messageOf(error) }),
        )
        .then(again)
    }
    sample()
    return () => {
      isShown = false
      clearTimeout(timer)
    }
  }, [taskId, host])
  return loaded
}
