import { useEffect, useEffectEvent, useRef, useState } from 'react'
import { furtherOutput, messageOf } from '@shared/errors'
import type { Loaded } from './use-loaded'

/**
 * Loads a value for `key`, and again at each `revision`, one load at a time. The value stays meanwhile, but one for
 * an earlier key is never shown. An empty key loads nothing, and a new one first waits for `delayMs`.
 */
export function useRefreshed<Value>(
  key: string,
  revision: unknown,
  load: (previous: Value | undefined) => Promise<Value>,
  delayMs = 0,
): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value> & { key?: string }>({})
  const start = useEffectEvent(load)
  const refresh = useRef<() => void>(undefined)

  useEffect(() => refresh.current?.(), [revision])
  useEffect(() => {
    if (!key) return undefined
    let value: Value | undefined
    let isWanted = true
    let isLoading = false
    let isStale = false

    async function run(): Promise<void> {
      isStale = isLoading
      if (isLoading) return
      isLoading = true
      const failure = await start(value).then(
        (fresh) => void (value = fresh),
        (error: unknown) => ({ error: messageOf(error), output: furtherOutput(error) }),
      )
      isLoading = false
      if (!isWanted) return
      setLoaded({ key, value, ...failure })
      if (isStale) void run()
    }
    const timer = setTimeout(() => {
      refresh.current = () => void run()
      void run()
    }, delayMs)
    return () => {
      isWanted = false
      refresh.current = undefined
      clearTimeout(timer)
      setLoaded({})
    }
  }, [key, delayMs])

  return loaded.key === key ? loaded : {}
}
