import { needOf } from '@shared/agents'
import type { Session, Task } from '@shared/model'
import type { AgentRequest } from '@shared/requests'
import type { Need } from '@shared/stage'
import { mainSession, whatNeedsYou } from '@/engine/selectors'
import type { EngineState, Held } from '@/engine/store'

/** A line of "Needs you": a request, or what else holds up a task or a session that has none. */
export interface Entry {
  id: string
  host: string
  since: number
  need: Need
  reason: string
  request?: Held<AgentRequest>
  task?: Held<Task>
  session?: Held<Session>
}

/** Requests come first, since an agent is blocked on each. Within each kind, the longest wait does. */
export function entriesOf(
  state: Pick<EngineState, 'tasks' | 'sessions'>,
  requests: Held<AgentRequest>[],
): Entry[] {
  const { tasks, sessions } = whatNeedsYou(state)
  const asked = requests.map((request): Entry => {
    const { id, host, createdAt: since, command, title, sessionId } = request
    const session = state.sessions[sessionId]
    return {
      id,
      host,
      since,
      need: 'request',
      reason: command ?? title,
      request,
      session,
      task: state.tasks[session?.taskId ?? ''],
    }
  })
  const ofTasks = tasks.map((task): Entry => {
    const { id, host, stageSince: since, need = 'request', reason } = task
    return { id, host, since, need, reason, task, session: mainSession(state, id) }
  })
  const ofSessions = sessions.map((session): Entry => {
    const { id, host, since, trouble, queue } = session
    return {
      id,
      host,
      since,
      need: needOf(session) ?? 'request',
      reason: trouble?.detail ?? queue?.[0]?.waits ?? '',
      session,
    }
  })
  const others = [...ofTasks, ...ofSessions].filter(({ need }) => need !== 'request')
  // An agent that waits for a failed set-up asks for attention too, which is the same need.
  const own = asked.filter(
    ({ request, task }) => request?.kind !== 'attention' || task?.need !== 'failed-setup',
  )
  return [...own, ...others.sort((a, b) => a.since - b.since)]
}
