import { shortPath } from '@/engine/selectors'
import { nameOf } from '@/engine/session-look'
import { useEngine } from '@/engine/store'

/** Names the task and the agent behind a request. */
export function useAsker(sessionId: string): { place: string; agent: string } {
  const session = useEngine((state) => state.sessions[sessionId])
  const title = useEngine((state) => state.tasks[session?.taskId ?? '']?.title)
  if (!session) return { place: 'A closed session', agent: '' }
  return { place: title ?? shortPath(session.cwd, session.host), agent: nameOf(session) }
}
