import type { Method, Params } from '@shared/contract'
import { MusterError } from '@shared/errors'
import type { Caller, Delegation } from '../../work/delegation'

const OPEN_TO_AGENTS: Method[] = [
  'initialize',
  'system.ping',
  'events.subscribe',
  'providers.list',
  'agents.delegate',
  'agents.children',
  'agents.propose',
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

const CLOSED_TO_BROWSERS =
  /^(command\.|fs\.|web\.(pair|revoke)|engine\.stop$|hosts\.(install|forward)|review\.openInEditor)/
const SETTINGS_CLOSED_TO_BROWSERS = /^(web|hosts|keepRunning)/i

/** A browser has terminals, so this too only prevents accidents, such as a phone that shuts itself out. */
export function checkWebCall(method: Method, params: object): void {
  if (CLOSED_TO_BROWSERS.test(method)) throw new MusterError('untrusted', `A browser may not call ${method}.`)
  const keys = method === 'settings.update' ? Object.keys((params as Params<typeof method>).values) : []
  const key = keys.find((name) => SETTINGS_CLOSED_TO_BROWSERS.test(name))
  if (key) throw new MusterError('untrusted', `"${key}" can be changed only on the machine itself.`)
}
