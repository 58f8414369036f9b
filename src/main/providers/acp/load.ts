import type {
  AgentCapabilities,
  ClientContext,
  LoadSessionRequest,
  LoadSessionResponse,
} from '@agentclientprotocol/sdk'
import { isNotFound, isSignedOut } from './errors'

const MOST_PAGES = 50

/** False whenever the list cannot be read to its end. */
async function isUnlisted(agent: ClientContext, { cwd, sessionId }: LoadSessionRequest): Promise<boolean> {
  let cursor: string | undefined
  for (let page = 0; page < MOST_PAGES; page++) {
    const listed = await agent.request('session/list', { cwd, cursor }).catch(() => undefined)
    if (!listed || listed.sessions.some((session) => session.sessionId === sessionId)) return false
    if (!listed.nextCursor) return true
    cursor = listed.nextCursor
  }
  return false
}

/** Nothing if the agent no longer has it. Any other failure rejects, since a new conversation would take its place for good. */
export async function loadConversation(
  agent: ClientContext,
  can: AgentCapabilities,
  wanted: LoadSessionRequest,
): Promise<LoadSessionResponse | undefined> {
  try {
    return (await agent.request('session/load', wanted)) ?? {}
  } catch (error) {
    if (isSignedOut(error)) throw error
    if (can.sessionCapabilities?.list ? await isUnlisted(agent, wanted) : isNotFound(error)) return undefined
    throw error
  }
}
