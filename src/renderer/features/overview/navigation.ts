import { needOf } from '@shared/agents'
import { mainSession, whatNeedsYou, workspaceOf } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import { focusedSession, showSession } from '@/features/agents/sessions/navigation'
import { showWorkspace } from '@/shell/navigation'
import { focusedTask, useWorkspace } from '@/shell/store'
import { cycle } from '@/ui/cycle'
import { toast } from '@/ui/overlays'
import { listedWorkspaces } from './sidebar/store'

export function goToTask(step: number): void {
  const next = cycle(listedWorkspaces(), useWorkspace.getState().current, step)
  if (next) showWorkspace(next)
}

/** Goes round what needs the user, longest wait first, and then what has something unread. */
export function goToNextNeedingYou(): void {
  const state = useEngine.getState()
  const { tasks, sessions } = whatNeedsYou(state)
  const needing = [...tasks, ...sessions].map(({ id }) => id)
  const unread = Object.values(state.sessions)
    .filter((session) => session.unread && !state.tasks[workspaceOf(session)]?.archived)
    .sort((a, b) => a.since - b.since)
  const focused = focusedSession()
  const stops = [...new Set([...needing, ...unread.map(workspaceOf)])]
  const next = cycle(stops, focused ? workspaceOf(focused) : focusedTask()?.id, 1)
  if (!next) return toast('Nothing needs you right now.')
  const session = needing.includes(next)
    ? [mainSession(state, next)].find((agent) => agent && needOf(agent))
    : unread.find((one) => workspaceOf(one) === next)
  if (session) showSession(session)
  else showWorkspace(next)
}
