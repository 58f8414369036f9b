import type { Session, Task } from '@shared/model'
import { dropRequests } from './requests'
import { useEngine } from './store'
import type { Held } from './store'

/** Its state is taken away here, so that no view can show or count it as it last was. */
const NO_STATE = {
  state: 'unknown',
  evidence: 'none',
  unread: false,
  outcome: undefined,
  detail: undefined,
  lock: undefined,
  limit: undefined,
  queue: undefined,
  trouble: undefined,
  expectsTurn: undefined,
} satisfies Partial<Session>

const NO_STAGE = {
  stage: 'idle',
  unread: false,
  need: undefined,
  action: undefined,
  runProblem: undefined,
  checked: undefined,
  landing: undefined,
} satisfies Partial<Task>

/** Marks all that is held of a host whose link was lost. The next link lists it afresh. */
export function markStale(host: string): void {
  function marked<Entity>(held: Record<string, Held<Entity>>, changes?: Partial<Entity>): typeof held {
    return Object.fromEntries(
      Object.entries(held).map(([id, one]) => [
        id,
        one.host === host ? { ...one, ...changes, isStale: true } : one,
      ]),
    )
  }
  const { hosts, projects, tasks, sessions } = useEngine.getState()
  if (!hosts[host]?.isConnected) return
  useEngine.setState({
    hosts: { ...hosts, [host]: { ...hosts[host], isConnected: false, lostAt: Date.now() } },
    projects: marked(projects),
    tasks: marked<Task>(tasks, NO_STAGE),
    sessions: marked<Session>(sessions, NO_STATE),
  })
  dropRequests(host)
}
