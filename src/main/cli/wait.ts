import { isAtWork } from '@shared/agents'
import type { EngineClient } from '@shared/client'
import { MusterError } from '@shared/errors'
import type { EngineEvent, Session, State, Task } from '@shared/model'
import { findTaskById } from './lookup'

export interface Waited {
  session: Session
  result: 'reached' | 'ended' | 'timeout' | 'failed' | 'cut-off'
}

/** One signal can bound several waits in a row. */
export const timeLimit = (seconds: number | undefined): AbortSignal | undefined =>
  seconds === undefined ? undefined : AbortSignal.timeout(Math.ceil(seconds * 1000))

interface Watch<Value> {
  load: () => Promise<Value>
  /** The value after this event, if the event concerns it. */
  after: (event: EngineEvent, latest: Value | undefined) => Value | undefined
  isOver: (value: Value) => boolean
}

/** Resolves to the first value that is over, or to the latest when the time is up. */
async function watch<Value>(
  client: EngineClient,
  { load, after, isOver }: Watch<Value>,
  limit?: AbortSignal,
): Promise<Value> {
  let latest: Value | undefined
  let unsubscribe: (() => void) | undefined
  return new Promise<Value>((resolve, reject) => {
    function consider(value: Value | undefined): void {
      latest = value ?? latest
      if (latest && (isOver(latest) || limit?.aborted)) resolve(latest)
    }
    unsubscribe = client.on('event', (event) => {
      if (event.type === 'reload') return void load().then(consider, reject)
      try {
        consider(after(event, latest))
      } catch (error) {
        reject(error)
      }
    })
    limit?.addEventListener('abort', () => consider(latest), { once: true })
    client
      .call('events.subscribe', {})
      .then(load)
      // An event that came with the answer may be newer than it, and is never older.
      .then((loaded) => consider(latest ?? loaded), reject)
  }).finally(() => unsubscribe?.())
}

/** An agent that was started by hand has ended although its shell has not. */
const stateOf = ({ state, guest }: Session): State => (guest?.exited && state === 'idle' ? 'exited' : state)

/** How a wait for `states` ends on this session, if it does. */
export function verdictOn(session: Session, states: State[]): Waited['result'] | undefined {
  const state = stateOf(session)
  if (state === 'exited') return states.includes(state) ? 'reached' : (session.trouble?.kind ?? 'ended')
  if (!states.includes(state)) return undefined
  if (state !== 'idle') return 'reached'
  return isAtWork(session) ? undefined : (session.trouble?.kind ?? 'reached')
}

/** Waits for one of `states`. An agent is not idle while a turn is due, and its end releases every waiter. */
export async function waitForState(
  client: EngineClient,
  id: string,
  states: State[],
  limit?: AbortSignal,
): Promise<Waited> {
  const session = await watch<Session>(
    client,
    {
      load: async () => (await client.call('sessions.get', { id })).session,
      after(event, latest) {
        if (!('sessionId' in event) || event.sessionId !== id) return undefined
        return event.type === 'session.updated' ? event.session : latest && { ...latest, state: 'exited' }
      },
      isOver: (latest) => verdictOn(latest, states) !== undefined,
    },
    limit,
  )
  return { session, result: verdictOn(session, states) ?? 'timeout' }
}

export function waitForTask(
  client: EngineClient,
  { id, title }: Task,
  isOver: (task: Task) => boolean,
  limit?: AbortSignal,
): Promise<Task> {
  return watch<Task>(
    client,
    {
      load: () => findTaskById(client, id),
      after(event) {
        if (event.type === 'task.removed' && event.taskId === id)
          throw new MusterError('not_found', `"${title}" was deleted.`)
        return event.type === 'task.updated' && event.taskId === id ? event.task : undefined
      },
      isOver,
    },
    limit,
  )
}
