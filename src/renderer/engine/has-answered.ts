import { useEngine } from './store'

const HOST_PATIENCE_MS = 15_000

/** In a window that has just opened, hosts take a moment. */
export function hasAnswered(host: string): Promise<boolean> {
  return new Promise((resolve) => {
    const look = (): void => useEngine.getState().hosts[host] && finish(true)
    const unsubscribe = useEngine.subscribe(look)
    const timer = setTimeout(() => finish(false), HOST_PATIENCE_MS)
    function finish(answer: boolean): void {
      unsubscribe()
      clearTimeout(timer)
      resolve(answer)
    }
    look()
  })
}
