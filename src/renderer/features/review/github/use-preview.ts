import { useState } from 'react'
import type { Loaded } from '@/ui/use-loaded'
import { useRefreshed } from '@/ui/use-refreshed'

interface Preview<Value> extends Loaded<Value> {
  isLoading: boolean
  /** Loads the preview again if the action is refused, since what it showed may no longer hold. */
  act: <Outcome>(action: Promise<Outcome>) => Promise<Outcome>
}

/** What an action on GitHub would do. After a refusal there is no `error`, as the dialog shows the action's own. */
export function usePreview<Value>(key: string, load: () => Promise<Value>): Preview<Value> {
  const [refusals, setRefusals] = useState(0)
  const { value, error } = useRefreshed(key, refusals, load)
  return {
    value,
    error: refusals === 0 ? error : undefined,
    isLoading: !value && !error,
    act: (action) =>
      action.catch((reason: unknown) => {
        setRefusals((count) => count + 1)
        throw reason
      }),
  }
}
