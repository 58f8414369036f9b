import { isAtWork } from '@shared/agents'
import type { Result } from '@shared/contract'
import { sessionsIn } from '@/engine/selectors'
import { nameOf } from '@/engine/session-look'
import { useEngine } from '@/engine/store'
import type { EngineState } from '@/engine/store'
import { toast } from '@/ui/overlays'
import { sentences } from '@/ui/sentences'

export function whyAtWork(state: EngineState, taskId: string): string | undefined {
  const agent = sessionsIn(state, taskId).find(isAtWork)
  return agent && `${nameOf(agent)} is at work. Wait for its turn to end, or stop it.`
}

/** Why a task cannot be rewound, updated or landed just now. */
export const useAtWork = (taskId: string): string | undefined =>
  useEngine((state) => whyAtWork(state, taskId))

/** Says why Muster sent a prompt for the user, and what became of it. */
export function reportSentAfter(
  why: string | undefined,
  { sessionId, delivery }: Result<'tasks.prompt'>,
): void {
  const session = useEngine.getState().sessions[sessionId]
  const agent = session ? nameOf(session) : 'the agent'
  if (delivery === 'unconfirmed')
    toast(sentences(why, `Sent, but ${agent} was not seen to start on it. It is kept in its queue.`), 'error')
  else toast(sentences(why, delivery === 'queued' ? `Queued until ${agent} is free.` : `Sent to ${agent}.`))
}

export const reportSent = (sent: Result<'tasks.prompt'>): void => reportSentAfter(undefined, sent)
