import type { EngineClient } from '@shared/client'
import type { Session, State } from '@shared/model'

export interface Waited {
  session: Session
  result: 'reached' | 'ended' | 'timeout'
}

/** An agent that was started by hand has ended although its shell has not. */
const stateOf = ({ state, guest }: Session): State => (guest?.exited && state === 'idle' ? 'exited' : state)

function judge(session: Session, states: State[]): Waited['result'] | undefined {
  const state = stateOf(session)
  const hasMoreToDo =
    state === 'idle' && session.queue?.some(({ status }) => status === 'queued' || status === 'sending')
  if (states.includes(state) && !hasMoreToDo) return 'reached'
  return state === 'exited' ? 'ended' : undefined
}

/** Waits for one of `states`. An agent is not idle while a prompt is queued for it, and its end releases every waiter. */
export async function waitForState(
  client: EngineClient,
  id: string,
  states: State[],
  timeoutMs?: number,
): Promise<Waited> {
  let latest: Session | undefined
  let finish: (waited: Waited) => void = () => undefined
  const finished = new Promise<Waited>((resolve) => (finish = resolve))

  function consider(session: Session): void {
    latest = session
    const result = judge(session, states)
    if (result) finish({ session, result })
  }

  const unsubscribe = client.on('event', (event) => {
    if (event.type === 'session.updated' && event.sessionId === id) consider(event.session)
    if (event.type === 'session.removed' && event.sessionId === id && latest)
      consider({ ...latest, state: 'exited' })
    if (event.type === 'reload')
      client.call('sessions.get', { id }).then(
        ({ session }) => consider(session),
        () => undefined,
      )
  })
  let timer: NodeJS.Timeout | undefined
  try {
    await client.call('events.subscribe', {})
    const { session } = await client.call('sessions.get', { id })
    // An event that came with the answer may be newer than it, and is never older.
    consider(latest ?? session)
    if (timeoutMs !== undefined)
      timer = setTimeout(() => finish({ session: latest ?? session, result: 'timeout' }), timeoutMs)
    return await finished
  } finally {
    clearTimeout(timer)
    unsubscribe()
  }
}
