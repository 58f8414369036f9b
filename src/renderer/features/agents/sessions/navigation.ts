import { needOf } from '@shared/agents'
import type { Session, Task } from '@shared/model'
import { mainSession, workspaceOf } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import type { EngineState, Held } from '@/engine/store'
import type { TabOf } from '@/shell/feature'
import { focusTab, groupWith } from '@/shell/layout/layout'
import { activateTab, moveTab, showWorkspace } from '@/shell/navigation'
import { changeLayout, currentLayout, focusedTab, useWorkspace } from '@/shell/store'

declare module '@/shell/feature' {
  interface TabKinds {
    /** The tab's id is the session's. */
    session: object
  }
}

export const sessionTab = (id: string): TabOf<'session'> => ({ kind: 'session', id })

export function focusedSession(): Held<Session> | undefined {
  const tab = focusedTab()
  return tab?.kind === 'session' ? useEngine.getState().sessions[tab.id] : undefined
}

const isSettingUp = (task: Task | undefined): boolean =>
  ['running', 'failed'].includes(task?.setup?.state ?? '')

/** A set-up that was being watched gives way to the agent, once that is there and the set-up is over. */
export function followStart(state: EngineState, before: EngineState): void {
  const { current = '' } = useWorkspace.getState()
  const isReady = (at: EngineState): boolean =>
    !isSettingUp(at.tasks[current]) && mainSession(at, current) !== undefined
  const wasWatched = state.sessions[currentLayout().focused ?? '']?.role === 'setup'
  const agent = wasWatched && isReady(state) && !isReady(before) && mainSession(state, current)
  // Only the layout changes: a pane takes the keyboard by itself, unless a dialog has it.
  if (agent) changeLayout((layout) => focusTab(layout, agent.id))
}

/** The agent, if it needs the user or the workspace was left at Set-up or Run. */
export function urgentSession(workspace: string, state: EngineState): string | undefined {
  const [agent, focused] = [mainSession(state, workspace), state.sessions[currentLayout().focused ?? '']]
  const isBehindCommand = focused?.role && !(focused.role === 'setup' && isSettingUp(state.tasks[workspace]))
  return isBehindCommand || (agent && needOf(agent)) ? agent?.id : undefined
}

/** Goes to a session: where it is already in view, or else in its own task. */
export function showSession(session: Session): void {
  const { view, current } = useWorkspace.getState()
  const isInView =
    view === 'task' &&
    groupWith(currentLayout(), session.id) &&
    !useEngine.getState().tasks[current ?? '']?.archived
  if (!isInView) showWorkspace(workspaceOf(session))
  activateTab(session.id)
}

export function showBeside(workspace: string): void {
  const session = mainSession(useEngine.getState(), workspace)
  if (!session || !useWorkspace.getState().current) return showWorkspace(workspace)
  moveTab(sessionTab(session.id), { zone: 'right' })
}
