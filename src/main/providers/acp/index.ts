import type { ChatDriver, ChatRequest } from '../chat'
import type { AcpAgent } from './agent'

/** The SDK is large, so it is loaded with the first ACP session. */
export async function startAcp(request: ChatRequest, agent: AcpAgent): Promise<ChatDriver> {
  return (await import('./chat')).startAcpChat(request, agent)
}
