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

/** Resolves to the session once it has exited, or to nothing if it is removed or `signal` fires first. */
export function sessionEnds(store: Store, id: string, signal: AbortSignal): Promise<Session | undefined> {
  return new Promise((resolve) => {
    const unsubscribe = store.log.appended.on(check)
    function check(): void {
      const session = signal.aborted ? undefined : store.sessions.find(id)
      if (session && session.state !== 'exited') return
      unsubscribe()
      resolve(session)
    }
    signal.addEventListener('abort', check)
    check()
  })
}
