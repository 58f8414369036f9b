import { useEffect, useEffectEvent, useState } from 'react'
import { furtherOutput, messageOf } from '@shared/errors'

export interface Loaded<Value> {
  value?: Value
  error?: string
  /** What the program that failed has printed. */
  output?: string
}

/** Loads a value once for each `key`. An answer for an earlier key is never shown. */
export function useLoaded<Value>(key: string, load: () => Promise<Value>): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value> & { key?: string }>({})
  const start = useEffectEvent(load)
  useEffect(() => {
    let isWanted = true
    start().then(
      (value) => isWanted && setLoaded({ key, value }),
      (error: unknown) =>
        isWanted && setLoaded({ key, error: messageOf(error), output: furtherOutput(error) }),
    )
    return () => {
      isWanted = false
    }
  }, [key])
  return loaded.key === key ? loaded : {}
}
