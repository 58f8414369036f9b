import type { EngineClient } from '@shared/client'
import type { Session, State } from '@shared/model'
import { asSentence, failWith, warn } from './output'
import { waitForState } from './wait'
import type { Waited } from './wait'

/** Where an agent stops by itself. */
export const AT_REST: State[] = ['idle', 'waiting']

const withReason = (what: string, why: string | undefined): string =>
  why ? `${what} ${asSentence(why)}` : what

export function troubleOf({ trouble }: Session): string | undefined {
  if (!trouble) return undefined
  return withReason(trouble.kind === 'failed' ? 'The turn failed.' : 'The turn was cut off.', trouble.detail)
}

/** Waits, and sets the exit code and says why if that did not end as asked. */
export async function waitAndReport(
  client: EngineClient,
  id: string,
  states: State[],
  limit?: AbortSignal,
): Promise<Waited> {
  const waited = await waitForState(client, id, states, limit)
  const { result, session } = waited
  const why = session.queue?.find(({ waits }) => waits)?.waits ?? session.detail
  if (result === 'timeout')
    failWith('timeout', withReason(`Timed out; the session is ${session.state}.`, why))
  else if (result === 'ended') failWith('notReached', withReason('The agent has ended.', why))
  else if (result !== 'reached') failWith('turnUnfinished', troubleOf(session) ?? '')
  else if (session.state === 'waiting') warn(withReason('It needs you.', session.detail))
  return waited
}
