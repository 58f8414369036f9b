import { useCallback, useSyncExternalStore } from 'react'

const LONGEST_TIMER_MS = 2 ** 31 - 1

export function useHasPassed(at = Infinity): boolean {
  const subscribe = useCallback(
    (onPassed: () => void) => {
      const timer = setTimeout(onPassed, Math.min(at - Date.now() + 1, LONGEST_TIMER_MS))
      return () => clearTimeout(timer)
    },
    [at],
  )
  return useSyncExternalStore(subscribe, () => at <= Date.now())
}
