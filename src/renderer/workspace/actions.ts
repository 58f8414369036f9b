import { needOf } from '@shared/agents'
import type { Session, Task } from '@shared/model'
import { mainSession, whatNeedsYou, workspaceOf } from '../engine/selectors'
import { useEngine } from '../engine/store'
import type { EngineState } from '../engine/store'
import { focusPane } from '../terminal/panes'
import { toast } from '../ui/overlays'
import { focusTab, groupWith, groupsOf, placeTab } from './layout'
import type { Target } from './layout'
import {
  changeLayout,
  currentLayout,
  focusedSession,
  focusedTask,
  reconcileWorkspace,
  useWorkspace,
} from './store'
import type { View } from './store'

export const MOST_IN_GRID = 9

export function showView(view: View): void {
  useWorkspace.setState({ view })
}

export function toggleInGrid(taskId: string): void {
  const { grid } = useWorkspace.getState()
  const next = grid.includes(taskId) ? grid.filter((id) => id !== taskId) : [...grid, taskId]
  if (next.length > MOST_IN_GRID) return toast(`The grid holds ${MOST_IN_GRID} tasks at most.`)
  useWorkspace.setState({ grid: next })
  reconcileWorkspace()
}

const isSettingUp = (task: Task | undefined): boolean =>
  ['running', 'failed'].includes(task?.setup?.state ?? '')

/** Only the layout changes: a pane takes the keyboard by itself, unless a dialog has it. */
function bringAgentForward(state: EngineState, workspace: string): void {
  const agent = mainSession(state, workspace)
  if (agent) changeLayout((layout) => focusTab(layout, agent.id))
}

/** A set-up that was being watched gives way to the agent, once that is there and the set-up is over. */
export function followStart(state: EngineState, before: EngineState): void {
  const { current = '' } = useWorkspace.getState()
  const isReady = (at: EngineState): boolean =>
    !isSettingUp(at.tasks[current]) && mainSession(at, current) !== undefined
  if (state.sessions[currentLayout().focused ?? '']?.role === 'setup' && isReady(state) && !isReady(before))
    bringAgentForward(state, current)
}

/** It opens as it was left, unless that was at Set-up or Run, or its agent needs the user. */
export function showWorkspace(workspace: string): void {
  useWorkspace.setState({ view: 'task', current: workspace })
  reconcileWorkspace()
  const state = useEngine.getState()
  const [agent, focused] = [mainSession(state, workspace), state.sessions[currentLayout().focused ?? '']]
  const isBehindCommand = focused?.role && !(focused.role === 'setup' && isSettingUp(state.tasks[workspace]))
  if (isBehindCommand || (agent && needOf(agent))) bringAgentForward(state, workspace)
  focusPane(currentLayout().focused)
}

export function focusSession(id: string): void {
  useWorkspace.setState({ isReviewWide: false })
  changeLayout((layout) => focusTab(layout, id))
  focusPane(id)
}

/** Goes to a session: where it is already in view, or else in its own task. */
export function showSession(session: Session): void {
  const { view, current } = useWorkspace.getState()
  const isInView =
    view === 'task' &&
    groupWith(currentLayout(), session.id) &&
    !useEngine.getState().tasks[current ?? '']?.archived
  if (!isInView) showWorkspace(workspaceOf(session))
  focusSession(session.id)
}

export function placeSession(id: string, target: Target): void {
  useWorkspace.setState({ view: 'task', isReviewWide: false })
  changeLayout((layout) => placeTab(layout, id, target))
  focusPane(id)
}

export function showBeside(workspace: string): void {
  const session = mainSession(useEngine.getState(), workspace)
  if (!session || !useWorkspace.getState().current) return showWorkspace(workspace)
  placeSession(session.id, { zone: 'right' })
}

/** The item `step` places after `current`, going round. */
export function cycle<Item>(
  items: readonly Item[],
  current: Item | undefined,
  step: number,
): Item | undefined {
  const index = current === undefined ? -1 : items.indexOf(current)
  return items.at(index < 0 ? Math.min(0, step) : (index + step) % items.length)
}

export function goToTab(step: number): void {
  const layout = currentLayout()
  const tab = cycle(groupWith(layout, layout.focused)?.tabs ?? [], layout.focused, step)
  if (tab) focusSession(tab)
}

export function goToNextPane(): void {
  const { view, grid, gridFocus } = useWorkspace.getState()
  if (view === 'grid') return useWorkspace.setState({ gridFocus: cycle(grid, gridFocus, 1) })
  const { root, focused } = currentLayout()
  const tab = cycle(
    groupsOf(root).map(({ active }) => active),
    focused,
    1,
  )
  if (tab) focusSession(tab)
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
