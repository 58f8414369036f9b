import type { Method } from '@shared/contract'
import { MusterError } from '@shared/errors'
import type { Caller, Delegation } from '../tasks/delegation'

const OPEN_TO_AGENTS: Method[] = [
  'initialize',
  'system.ping',
  'events.subscribe',
  'providers.list',
  'agents.delegate',
  'agents.children',
]
/** These take a session's id, which must be one that the agent started. */
const ON_OWN_CHILDREN: Method[] = [
  'sessions.get',
  'sessions.prompt',
  'sessions.interrupt',
  'sessions.stop',
  'chat.history',
  'terminal.read',
]

/** Refuses what the `agent` role may not do. It prevents accidents, and is no wall against a hostile process of the same user. */
export function checkAgentCall(agent: Caller, method: Method, params: object, delegation: Delegation): void {
  if (OPEN_TO_AGENTS.includes(method)) return
  if (!ON_OWN_CHILDREN.includes(method))
    throw new MusterError('untrusted', `An agent may not call ${method}.`)
  if (!delegation.descendants(agent).some(({ id }) => 'id' in params && id === params.id))
    throw new MusterError('untrusted', 'An agent may only reach the sessions that it started.')
}
