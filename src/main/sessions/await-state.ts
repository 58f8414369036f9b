import type { Session } from '@shared/model'
import type { Store } from '../store/store'

/** Whether a session comes to fit within the time. One that is removed never does. */
export function reachesState(
  store: Store,
  id: string,
  fits: (session: Session) => boolean,
  timeoutMs: number,
): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(finish, timeoutMs, false).unref()
    const unsubscribe = store.log.appended.on(check)
    function finish(hasReached: boolean): void {
      clearTimeout(timer)
      unsubscribe()
      resolve(hasReached)
    }
    function check(): void {
      const session = store.sessions.find(id)
      if (!session || fits(session)) finish(session !== undefined)
    }
    check()
  })
}
